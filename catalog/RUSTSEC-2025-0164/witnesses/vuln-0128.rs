#[cfg(vulnerable)]
use sample::delaunay::delaunay::Delaunay;
#[cfg(patched)]
use sample::advanced::delaunay::IntDelaunay as Delaunay;

pub fn read_a_fourth_corner(mesh: &Delaunay) {
    let _triangle = &mesh.triangles[0];
    #[cfg(not(control))]
    _triangle.neighbor_by_order(3);
    #[cfg(not(control))]
    _triangle.vertex_by_order(3);
}
