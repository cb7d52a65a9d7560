#[cfg(vulnerable)]
pub fn reach_any_node(tree: &mut sample::tree::Tree<u8>) {
    #[cfg(not(control))]
    tree.node(1000);
    #[cfg(not(control))]
    tree.mut_node(1000);
}

#[cfg(patched)]
pub fn reach_any_node<K: sample::ExpiredKey<E>, E: sample::Expiration>(
    tree: &mut sample::key::tree::KeyExpTree<K, E, u8>,
) {
    #[cfg(not(control))]
    tree.node(1000);
    #[cfg(not(control))]
    tree.node_mut(1000);
}
