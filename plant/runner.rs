// Runs safe programs against a library that has every fault behind a switch, and says which give a memory error.
// The text before this defines `FUNCTIONS`, `MAX_NOTICING` and the programs, `TESTS`.
// A program runs once for each choice of its values.
//
// Each line of the input is a fault, its function, and the programs that name that function. The output has:
//   unsound TEST                    a memory error with no fault on
//   passes TEST                     as written, it ends as expected with no fault on
//   notices FAULT TEST              as written, it ends otherwise with the fault on
//   report FAULT TEST BY CHOICE...  a memory error, found by the sanitizer or by a check of std's
//   done

use sample::__plant::{FAULT, REACHED};
use std::io::Write;

struct Test {
    run: fn(),
    /// For each place where a value varies, how many values it has.
    places: &'static [usize],
    /// Generated programs try every combination. The crate's own change one value at a time.
    combines: bool,
    should_panic: bool,
}

struct Run {
    test: usize,
    choices: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    NotRun,
    Returned,
    Panicked,
    Died,
    Sanitizer,
    Precondition,
}
use Ending::*;

// Limits are counts where they can be, so that a busy machine finds the same faults.
const MAX_COMBINATIONS: usize = 400;
/// For each fault: runs of the programs that name its function, and of the others that reach it.
const MAX_NEAR_RUNS: usize = 500;
const MAX_FAR_RUNS: usize = 150;
/// For each fault: deaths of one program, and programs that have ended with a report or by such deaths.
const MAX_DEATHS: usize = 3;
const MAX_ENDED: usize = 2;
const CPU_MICROSECONDS: i64 = 20_000;
const WALL_SECONDS: u32 = 10;
const EXIT_SANITIZER: i32 = 70;
const EXIT_PRECONDITION: i32 = 71;

extern "C" {
    fn fork() -> i32;
    fn waitpid(child: i32, status: *mut i32, options: i32) -> i32;
    fn mmap(at: usize, length: usize, access: i32, flags: i32, file: i32, offset: i64) -> *mut u8;
    fn setitimer(which: i32, time: *const [i64; 4], old: usize) -> i32;
    fn alarm(seconds: u32) -> u32;
    fn _exit(code: i32) -> !;
    fn __asan_get_report_description() -> *const std::ffi::c_char;
}

static mut CHOICES: &[usize] = &[];

pub fn choice(place: usize) -> usize {
    unsafe { CHOICES[place] }
}

/// The sanitizer calls this before it would print. An exhausted stack or heap is safe.
#[no_mangle]
unsafe extern "C" fn __asan_on_error() {
    let kind = std::ffi::CStr::from_ptr(__asan_get_report_description()).to_str().unwrap_or("");
    let is_safe = ["stack-overflow", "out-of-memory", "allocation-size-too-big", "rss-limit-exceeded"].contains(&kind);
    _exit(if is_safe { 1 } else { EXIT_SANITIZER });
}

/// Zeroed memory that a child's writes outlive it in.
fn share<T>(count: usize) -> *mut T {
    unsafe { mmap(0, (count + 1) * size_of::<T>(), 3, 0x21, -1, 0).cast() }
}

/// The first is the program as it was written.
fn list_runs(test: usize) -> Vec<Run> {
    let Test { places, combines, .. } = TESTS[test];
    let product = places.iter().fold(1usize, |product, &count| product.saturating_mul(count));
    let combine = |at: usize| {
        // A prime spreads the few that are taken over all combinations.
        let mut rest = if product > MAX_COMBINATIONS { at * 2_654_435_761 } else { at };
        let choices = places.iter().map(|count| (rest % count, rest /= count).0).collect();
        Run { test, choices }
    };
    if combines {
        return (0..product.min(MAX_COMBINATIONS)).map(combine).collect();
    }
    let mut runs = vec![combine(0)];
    for (place, &count) in places.iter().enumerate() {
        for value in 1..count {
            runs.push(combine(0));
            runs.last_mut().unwrap().choices[place] = value;
        }
    }
    runs
}

/// At most `most`, in their order. An even step could fall in with a place's values, and always miss one of them.
fn thin(mut runs: Vec<usize>, most: usize) -> Vec<usize> {
    runs.sort_by_key(|&run| (run as u32).wrapping_mul(2_654_435_761));
    runs.truncate(most);
    runs.sort();
    runs
}

struct Runner {
    runs: Vec<Run>,
    position: *mut usize,
    endings: *mut Ending,
    /// With no fault on, the functions that each run entered.
    reached: *mut [bool; FUNCTIONS],
}

impl Runner {
    fn ending(&self, run: usize) -> Ending {
        unsafe { self.endings.add(run).read_volatile() }
    }

    /// Makes the runs in one child, since a process for each would cost more than they do. Gives the place in
    /// `order` at which the child died, if it did.
    fn run(&self, order: &[usize], fault: usize) -> Option<usize> {
        if order.is_empty() {
            return None;
        }
        unsafe {
            *self.position = 0;
            let child = fork();
            assert!(child >= 0, "no process could be started");
            if child == 0 {
                self.run_in_child(order, fault);
            }
            let mut status = 0;
            assert_eq!(waitpid(child, &mut status, 0), child);
            let at = self.position.read_volatile();
            *self.endings.add(*order.get(at)?) = match status >> 8 {
                EXIT_SANITIZER => Sanitizer,
                EXIT_PRECONDITION => Precondition,
                _ => Died,
            };
            Some(at)
        }
    }

    unsafe fn run_in_child(&self, order: &[usize], fault: usize) -> ! {
        std::panic::set_hook(Box::new(|info| {
            let payload = info.payload();
            let text = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(|text| &**text));
            if text.is_some_and(|text| text.starts_with("unsafe precondition")) {
                _exit(EXIT_PRECONDITION);
            }
        }));
        FAULT = fault;
        for (at, &run) in order.iter().enumerate() {
            let Run { test, choices } = &self.runs[run];
            CHOICES = &*(choices.as_slice() as *const [usize]);
            REACHED = [false; FUNCTIONS];
            setitimer(2, &[0, 0, 0, CPU_MICROSECONDS * if fault == 0 { 1 } else { 4 }], 0);
            alarm(WALL_SECONDS);
            let has_returned = std::panic::catch_unwind(TESTS[*test].run).is_ok();
            *self.endings.add(run) = if has_returned { Returned } else { Panicked };
            if fault == 0 {
                *self.reached.add(run) = REACHED;
            }
            self.position.write_volatile(at + 1);
        }
        _exit(0)
    }

    /// Goes on after each death. `on_report` gets each run with a memory error, and says whether its program is done.
    fn run_all(&self, mut order: Vec<usize>, fault: usize, mut on_report: impl FnMut(usize) -> bool) {
        let mut deaths = vec![0; TESTS.len()];
        while let Some(at) = self.run(&order, fault) {
            let run = order[at];
            let test = self.runs[run].test;
            // An earlier run may have done the damage.
            let is_own = self.ending(run) != Died && (at == 0 || self.run(&[run], fault).is_some());
            let is_done = is_own && self.ending(run) != Died && on_report(run);
            deaths[test] += if is_done { usize::MAX / 2 } else { 1 };
            // With no fault on, a death is mostly an allocation that is too large, and costs little.
            let allowed = if fault == 0 { 20 * MAX_DEATHS } else { MAX_DEATHS };
            order.drain(..=at);
            order.retain(|&run| deaths[self.runs[run].test] < allowed);
            if fault != 0 && deaths.iter().filter(|&&count| count >= allowed).count() >= MAX_ENDED {
                break;
            }
        }
    }
}

fn main() {
    let mut out = std::fs::File::create(std::env::args().nth(1).unwrap()).unwrap();
    let faults = std::io::read_to_string(std::io::stdin()).unwrap();
    let runs: Vec<Run> = (0..TESTS.len()).flat_map(list_runs).collect();
    let all: Vec<usize> = (0..runs.len()).collect();
    let runner = Runner { position: share(1), endings: share(runs.len()), reached: share(runs.len()), runs };
    let test_of = |run: usize| runner.runs[run].test;
    let is_as_written = |run: usize| !TESTS[test_of(run)].combines && (run == 0 || test_of(run - 1) != test_of(run));
    let is_expected = |run: usize| runner.ending(run) == if TESTS[test_of(run)].should_panic { Panicked } else { Returned };

    runner.run_all(all.clone(), 0, |run| writeln!(out, "unsound {}", test_of(run)).is_ok());
    let sound: Vec<usize> = all.into_iter().filter(|&run| matches!(runner.ending(run), Returned | Panicked)).collect();
    let passing: Vec<usize> = sound.iter().copied().filter(|&run| is_as_written(run) && is_expected(run)).collect();
    for &run in &passing {
        writeln!(out, "passes {}", test_of(run)).unwrap();
    }

    let mut reaching: Vec<Option<Vec<usize>>> = vec![None; FUNCTIONS];
    for line in faults.lines() {
        let numbers: Vec<usize> = line.split(' ').map(|number| number.parse().unwrap()).collect();
        let (fault, function, naming) = (numbers[0], numbers[1], &numbers[2..]);
        let reaches = |run: &usize| unsafe { (*runner.reached.add(*run))[function] };
        let order = reaching[function].get_or_insert_with(|| {
            let (near, far): (Vec<_>, Vec<_>) =
                sound.iter().copied().filter(reaches).partition(|&run| naming.contains(&test_of(run)));
            [thin(near, MAX_NEAR_RUNS), thin(far, MAX_FAR_RUNS)].concat()
        });
        let mut written: Vec<usize> = passing.iter().copied().filter(reaches).collect();
        let mut noticing = 0;
        while !written.is_empty() && noticing <= MAX_NOTICING {
            let made = runner.run(&written, fault).map_or(written.len(), |at| at + 1);
            for run in written.drain(..made).filter(|&run| !is_expected(run)) {
                writeln!(out, "notices {fault} {}", test_of(run)).unwrap();
                noticing += 1;
            }
        }
        if noticing > MAX_NOTICING {
            continue;
        }
        let mut checks = vec![0; TESTS.len()];
        runner.run_all(order.clone(), fault, |run| {
            let Run { test, choices } = &runner.runs[run];
            let is_sanitizer = runner.ending(run) == Sanitizer;
            let choices: String = choices.iter().map(|choice| format!(" {choice}")).collect();
            writeln!(out, "report {fault} {test} {}{choices}", if is_sanitizer { "sanitizer" } else { "std" }).unwrap();
            // A check of std's stops only a debug build, so another value may make a better witness.
            checks[*test] += 1;
            is_sanitizer || checks[*test] >= 3
        });
    }
    writeln!(out, "done").unwrap();
}
