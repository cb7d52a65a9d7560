/** The Rust items that generated programs share. They name nothing of the library, so they always compile. */

export const READ_TEXT = `/// Decodes each character apart, so that a broken one has no neighbour to borrow bytes from.
fn read_text(text: &str) {
    let mut start = 0;
    for end in 1..=text.len() {
        if let Some(piece) = text.get(start..end) {
            for letter in Box::<str>::from(piece).chars() {
                std::hint::black_box(letter);
            }
            start = end;
        }
    }
    std::hint::black_box(text.chars().next_back());
    std::hint::black_box(text.chars().rev().last());
}`;

export const ITEMS = `/// An iterator that claims to have \`claimed\` items, whether or not it has.
#[derive(Clone)]
struct Items<T> {
    items: std::vec::IntoIter<T>,
    claimed: usize,
}

impl<T> Items<T> {
    fn new(items: Vec<T>, claimed: usize) -> Self {
        Items { items: items.into_iter(), claimed }
    }
}

impl<T> Iterator for Items<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        may_panic();
        self.claimed = self.claimed.saturating_sub(1);
        self.items.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.claimed, Some(self.claimed))
    }
}

impl<T> DoubleEndedIterator for Items<T> {
    fn next_back(&mut self) -> Option<T> {
        self.claimed = self.claimed.saturating_sub(1);
        self.items.next_back()
    }
}

impl<T> ExactSizeIterator for Items<T> {}`;

export const PANICS = `static CALLS_UNTIL_PANIC: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(0);

fn may_panic() {
    let left = CALLS_UNTIL_PANIC.load(std::sync::atomic::Ordering::Relaxed);
    if left > 0 && !std::thread::panicking() {
        CALLS_UNTIL_PANIC.store(left - 1, std::sync::atomic::Ordering::Relaxed);
        assert!(left > 1, "the caller's code panics");
    }
}

/// Runs \`call\`, in which the \`nth\` use of \`may_panic\` panics, and goes on after any panic.
fn survive(nth: usize, call: Box<dyn FnOnce() + '_>) {
    CALLS_UNTIL_PANIC.store(nth, std::sync::atomic::Ordering::Relaxed);
    let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(call));
    CALLS_UNTIL_PANIC.store(0, std::sync::atomic::Ordering::Relaxed);
}`;

export const HEAP_ELEMENT = `/// Owns heap memory, so that a stale copy or a second drop is a memory error.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Element(Box<usize>);

impl Element {
    fn new(number: usize) -> Self {
        Element(Box::new(number))
    }
}

impl Default for Element {
    fn default() -> Self {
        may_panic();
        Element::new(0)
    }
}

impl Clone for Element {
    fn clone(&self) -> Self {
        may_panic();
        Element::new(*self.0)
    }
}

impl Ord for Element {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        may_panic();
        self.0.cmp(&other.0)
    }
}

impl PartialOrd for Element {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Drop for Element {
    fn drop(&mut self) {
        std::hint::black_box(*self.0);
        may_panic();
    }
}`;

export const LIST = `fn list<T>(count: usize, make: &dyn Fn(usize) -> T) -> Vec<T> {
    let mut items = Vec::with_capacity(count);
    while items.len() < count {
        items.push(make(items.len()));
    }
    items
}`;

/**
 * An element that is not `Sync`, and if it `isShared` with a thread's own slot, not `Send` either. No safe code can
 * misuse such a type without a race, so the race is made long, and is skipped if no second thread comes.
 */
export const racingElement = (
  isShared: boolean,
) => `use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

static IS_RACING: AtomicBool = AtomicBool::new(false);

#[derive(Default)]
struct Slot {
    boxed: std::cell::Cell<Option<Box<u64>>>,
    visitors: AtomicUsize,
}

/// Two threads that do this to one slot come to own the same box.
fn churn(slot: &Slot) {
    if !IS_RACING.load(SeqCst) {
        return;
    }
    slot.visitors.fetch_add(1, SeqCst);
    let start = Instant::now();
    while slot.visitors.load(SeqCst) < 2 && start.elapsed() < Duration::from_secs(1) {
        std::thread::sleep(Duration::from_millis(1));
    }
    while slot.visitors.load(SeqCst) == 2 && start.elapsed() < Duration::from_secs(4) {
        for _ in 0..10_000 {
            let boxed = std::hint::black_box(slot).boxed.take().unwrap_or_default();
            std::hint::black_box(*boxed);
            slot.boxed.set(Some(boxed));
        }
    }
    IS_RACING.store(false, SeqCst);
}
${isShared ? "\nthread_local!(static SLOT: std::rc::Rc<Slot> = Default::default());\n" : ""}
struct Element(usize, ${isShared ? "std::rc::Rc<Slot>" : "Slot"});

impl Element {
    fn new(number: usize) -> Self {
        Element(number, ${isShared ? "SLOT.with(Clone::clone)" : "Slot::default()"})
    }
}

impl Clone for Element {
    fn clone(&self) -> Self {
        churn(&self.1);
        Element::new(self.0)
    }
}${isShared ? "\n\nimpl Drop for Element {\n    fn drop(&mut self) {\n        churn(&self.1);\n    }\n}" : ""}`;

/** What maps, sets and heaps ask of that element. */
export const RACING_KEY = `impl PartialEq for Element {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Element {}

impl PartialOrd for Element {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Element {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.cmp(&other.0)
    }
}

impl std::hash::Hash for Element {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state)
    }
}

impl Default for Element {
    fn default() -> Self {
        Element::new(0)
    }
}`;
