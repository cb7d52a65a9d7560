#[cfg(not(all(control, patched)))]
fn main() {
    use std::hint::black_box;

    let triangle = sample::delaunay::triangle::DTriangle::new();
    let order = black_box(if cfg!(control) { 2 } else { 3 });
    black_box(triangle.neighbor_by_order(order));
    black_box(triangle.vertex_by_order(order));
}

#[cfg(all(control, patched))]
fn main() {
    let mesh = sample::advanced::delaunay::IntDelaunay { triangles: Vec::new(), points: Vec::new() };
    assert!(mesh.triangle_indices().is_empty());
}
