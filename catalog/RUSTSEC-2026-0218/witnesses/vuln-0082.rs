pub struct Key;

impl sample::Enum for Key {
    #[cfg(not(control))]
    type Array<V> = [String; 1];
    #[cfg(control)]
    type Array<V> = [V; 1];

    fn from_usize(_: usize) -> Self {
        Key
    }

    fn into_usize(self) -> usize {
        0
    }
}

pub fn values(map: &sample::EnumMap<Key, u8>) -> &[u8] {
    map.as_slice()
}
