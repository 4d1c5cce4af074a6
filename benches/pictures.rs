//! From a seed to a PNG, step by step. Each benchmark goes round the same 24 seeds, with caches warm.
#![allow(dead_code, unused_imports, reason = "the core is included whole, and most of it is not timed")]

include!("core.rs");

use divan::Bencher;
use strum::VariantArray;

use crate::dungeon::view::View;
use crate::dungeon::{Dungeon, Layout};
use crate::generate::{Recipe, Request};
use crate::render::{Budget, Drawing, Style};

const SEEDS: usize = 24;

fn main() {
    divan::main();
}

fn recipes(request: Request) -> Vec<Recipe> {
    (1..=SEEDS)
        .map(|nth| Request { seed: Some(format!("bench-{nth}")), ..request.clone() }.resolve().unwrap())
        .collect()
}

fn of_size(rooms: i64) -> Vec<Recipe> {
    recipes(Request { rooms: Some(rooms), ..Request::default() })
}

fn draw_map(dungeon: &Dungeon) -> Drawing {
    let view = View::for_gm(dungeon);
    render::map(&view, &view.floors[0], Budget::FULL_MAP)
}

fn each<I, O>(bencher: Bencher, inputs: &[I], work: impl Fn(&I) -> O) {
    inputs.iter().for_each(|input| drop(work(input)));
    let mut inputs = inputs.iter().cycle();
    bencher.with_inputs(|| ()).bench_local_values(|()| drop(divan::black_box(work(inputs.next().unwrap()))));
}

#[divan::bench(args = Layout::VARIANTS, sample_count = 480, sample_size = 1)]
fn generate_12(bencher: Bencher, layout: &Layout) {
    each(bencher, &recipes(Request { rooms: Some(12), ..testing::in_layout(*layout) }), generate::generate);
}

#[divan::bench(args = Layout::VARIANTS, sample_count = 48, sample_size = 1)]
fn generate_120(bencher: Bencher, layout: &Layout) {
    each(bencher, &recipes(Request { rooms: Some(120), ..testing::in_layout(*layout) }), generate::generate);
}

#[divan::bench(args = [12, 120], sample_count = 48, sample_size = 1)]
fn draw(bencher: Bencher, rooms: i64) {
    each(bencher, &of_size(rooms).iter().map(generate::generate).collect::<Vec<_>>(), draw_map);
}

#[divan::bench(args = [12, 120], sample_count = 48, sample_size = 1)]
fn encode(bencher: Bencher, rooms: i64) {
    let drawings: Vec<Drawing> = of_size(rooms).iter().map(|recipe| draw_map(&generate::generate(recipe))).collect();
    each(bencher, &drawings, |drawing| drawing.png(Style::Parchment));
}

#[divan::bench(args = [12, 120], sample_count = 48, sample_size = 1)]
fn seed_to_png(bencher: Bencher, rooms: i64) {
    each(bencher, &of_size(rooms), |recipe| draw_map(&generate::generate(recipe)).png(Style::Parchment));
}

#[divan::bench(sample_count = 240, sample_size = 1)]
fn closeup_to_png(bencher: Bencher) {
    let dungeons: Vec<Dungeon> = of_size(12).iter().map(generate::generate).collect();
    each(bencher, &dungeons, |dungeon| {
        let view = View::of_room(dungeon, 3);
        render::closeup(&view, &view.floors[0].rooms[0], Budget::CLOSEUP).png(Style::Parchment)
    });
}
