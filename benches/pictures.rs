//! From a seed to files, through the library. Each benchmark goes round the same 24 seeds, with caches warm.

#[path = "pictures/paintings.rs"]
mod paintings;

use divan::Bencher;
use lairwright::{Dungeon, Request};

const SEEDS: usize = 24;
const LAYOUTS: [&str; 4] = ["halls", "caves", "warren", "descent"];

fn main() {
    // `cargo bench --bench pictures -- paintings` prints only this report.
    if std::env::args().any(|argument| argument == "paintings") {
        paintings::report();
        return;
    }
    divan::main();
}

fn seeded(request: &Request) -> Vec<Request> {
    (1..=SEEDS)
        .map(|nth| request.clone().seed(&format!("bench-{nth}")))
        .collect()
}

fn generate(request: &Request) -> Dungeon {
    request.generate().unwrap()
}

fn dungeons(rooms: u16) -> Vec<Dungeon> {
    seeded(&Request::new().rooms(rooms))
        .iter()
        .map(generate)
        .collect()
}

fn each<I, O>(bencher: Bencher, inputs: &[I], work: impl Fn(&I) -> O) {
    inputs.iter().for_each(|input| drop(work(input)));
    let mut inputs = inputs.iter().cycle();
    bencher.bench_local(|| drop(divan::black_box(work(inputs.next().unwrap()))));
}

#[divan::bench(args = LAYOUTS, sample_count = 480, sample_size = 1)]
fn generate_12(bencher: Bencher, layout: &str) {
    each(
        bencher,
        &seeded(&Request::new().rooms(12).layout(layout)),
        generate,
    );
}

#[divan::bench(args = LAYOUTS, sample_count = 48, sample_size = 1)]
fn generate_120(bencher: Bencher, layout: &str) {
    each(
        bencher,
        &seeded(&Request::new().rooms(120).layout(layout)),
        generate,
    );
}

#[divan::bench(args = [12, 120], sample_count = 48, sample_size = 1)]
fn seed_to_png(bencher: Bencher, rooms: u16) {
    each(bencher, &seeded(&Request::new().rooms(rooms)), |request| {
        generate(request).export("png")
    });
}

#[divan::bench(sample_count = 240, sample_size = 1)]
fn closeup_to_png(bencher: Bencher) {
    each(bencher, &dungeons(12), |dungeon| dungeon.closeup(3));
}

#[divan::bench(sample_count = 48, sample_size = 1)]
fn painted_closeup(bencher: Bencher) {
    each(bencher, &dungeons(12), |dungeon| dungeon.painted_closeup(3));
}

#[divan::bench(sample_count = 24, sample_size = 1)]
fn pdf_12(bencher: Bencher) {
    each(bencher, &dungeons(12), |dungeon| dungeon.export("pdf"));
}
