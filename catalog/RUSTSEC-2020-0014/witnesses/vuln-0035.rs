use sample::functions::Context;

#[cfg(not(control))]
type Data = std::rc::Rc<u8>;
#[cfg(control)]
type Data = std::sync::Arc<u8>;

pub fn keep(context: &Context<'_>, data: Data) {
    let _ = context.set_aux(0, data);
    let _ = context.get_aux::<Data>(0);
}
