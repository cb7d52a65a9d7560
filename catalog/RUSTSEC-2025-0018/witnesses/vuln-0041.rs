use sample::sections::SectionData;
use sample::ElfFile;
use std::panic::catch_unwind;

#[repr(align(8))]
struct Aligned([u8; 160]);

fn main() {
    let mut file = Aligned([0; 160]);
    file.0[..7].copy_from_slice(b"\x7fELF\x02\x01\x01");
    // One section header at 64: a hash table of 12 bytes at 128, which claims two buckets and a chain.
    for (at, byte) in
        [(40, 64), (58, 64), (60, 1), (68, 5), (88, 128), (96, 12), (128, 2), (132, 1)]
    {
        file.0[at] = byte;
    }
    let elf = ElfFile::new(&file.0).unwrap();
    let Ok(SectionData::HashTable(table)) = elf.section_header(0).unwrap().get_data(&elf) else {
        panic!("the file has no hash table");
    };
    let bucket = catch_unwind(|| table.get_bucket(1)).is_ok();
    let chain = catch_unwind(|| table.get_chain(0)).is_ok();
    assert!(!bucket && !chain, "read past the section. bucket: {bucket}, chain: {chain}");
}
