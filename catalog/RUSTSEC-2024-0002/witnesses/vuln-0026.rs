use sample::fam::{FamStruct, FamStructWrapper};
use serde::de::{value::Error, Deserialize, Deserializer, IntoDeserializer};

#[derive(Default)]
struct Header {
    count: u32,
    entries: NoEntries,
}

#[derive(Default)]
struct NoEntries;

impl NoEntries {
    fn as_slice(&self, _: usize) -> &[u32] {
        &[]
    }
    fn as_mut_slice(&mut self, _: usize) -> &mut [u32] {
        &mut []
    }
}

sample::generate_fam_struct_impl!(Header, u32, entries, u32, count, 8);

impl<'de> Deserialize<'de> for Header {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        <[u32; 1]>::deserialize(input).map(|[count]| Header { count, entries: NoEntries })
    }
}

fn without_entries(count: u32) -> Result<FamStructWrapper<Header>, Error> {
    Deserialize::deserialize(vec![vec![count], vec![]].into_deserializer())
}

fn main() {
    assert!(without_entries(0).is_ok());
    assert!(without_entries(8).is_err(), "the header counts entries that never came");
}
