use glam::IVec2;
use strum::VariantArray;

use super::cover::{Cover, cover};
use super::pose::SpritePose;
use super::*;
use crate::content::Material;
use crate::generate::DungeonRequest;
use crate::model::dungeon::Layout;
use crate::testing::{CONTENT, gm_view, in_layout, make};
use crate::util::geometry::{Rect, Square, size};
use crate::view::{RoomView, View};

#[test]
fn every_kind_of_furniture_has_a_sprite_of_its_size_that_draws_something() {
    assert!(
        CONTENT
            .art
            .furniture
            .keys()
            .filter(|kind| !["unknown", "prisoner"].contains(&kind.as_str()))
            .eq(CONTENT.pieces.keys())
    );
    for (kind, piece) in CONTENT.pieces.iter() {
        assert_eq!(
            CONTENT.art.furniture[kind].size,
            piece.size.vector(),
            "{kind}"
        );
        let stamp = sprites::furniture(&CONTENT.art, kind, SpritePose::upright(20));
        assert!(
            stamp.pixels.iter().filter(|&&pixel| pixel != 0).count() > 20,
            "{kind}"
        );
    }
}

#[test]
fn a_sprite_turned_by_quarters_looks_as_it_would_if_drawn_at_that_angle() {
    let (sprite, middle) = (&CONTENT.art.furniture["bed"], IVec2::splat(100));
    let materials = |stamp: &stamp::Stamp| -> Vec<u8> {
        let mut canvas = canvas::Canvas::new(2 * middle.as_uvec2());
        canvas.stamp(stamp, middle);
        canvas.pixels().iter().map(|pixel| pixel >> 4).collect()
    };
    for degrees in [90, 180, 270, 100, -10] {
        let pose = SpritePose {
            degrees,
            ..SpritePose::upright(60)
        };
        let turned = materials(&sprites::furniture(&CONTENT.art, "bed", pose));
        let drawn = materials(&raster::draw(sprite, pose).stamp(sprite, pose.scale, 0));
        let differing = turned
            .iter()
            .zip(&drawn)
            .filter(|(one, other)| one != other)
            .count();
        let covered = drawn.iter().filter(|&&material| material != 0).count();
        assert!(
            20 * differing < covered,
            "{degrees}°: {differing} of {covered} pixels differ"
        );
    }
}

#[test]
fn a_secret_door_leaves_no_mark_on_the_picture() {
    let mut doors = 0;
    for (&layout, seed) in itertools::iproduct!(Layout::VARIANTS, 0..3) {
        let dungeon = make(seed, in_layout(layout));
        let floor = &dungeon.floors[0];
        let is_secret = |at: &Square| floor.has_secret_door_at(*at);
        for room in floor.rooms.iter().filter(|room| {
            room.squares
                .iter()
                .flat_map(|at| at.neighbours())
                .any(|at| is_secret(&at))
        }) {
            let mut view = gm_view(&dungeon);
            view.floors[0]
                .rooms
                .retain(|other| other.number == room.number);
            let mut walled = view.clone();
            view.floors[0]
                .passages
                .retain(|passage| passage.squares.iter().all(is_secret));
            walled.floors[0].passages.clear();
            let [with, without] = [view, walled].map(|view| {
                battlemap(
                    &view,
                    &view.floors[0],
                    room.bounds().grown(2),
                    Budget::CLOSEUP,
                )
            });
            assert!(
                with.canvas.pixels() == without.canvas.pixels(),
                "{layout} {seed}: room {}",
                room.number
            );
            doors += 1;
        }
    }
    assert!(doors >= 6);
}

#[test]
fn a_large_room_keeps_two_squares_by_two_for_its_number() {
    let views: Vec<View> = itertools::iproduct!(Layout::VARIANTS, 0..25)
        .map(|(&layout, seed)| gm_view(&make(seed, in_layout(layout))))
        .collect();
    let is_cramped = |room: &&RoomView| {
        let cover = cover(room);
        !room.squares.iter().any(|&at| {
            Rect::new(at, size(2, 2))
                .squares()
                .all(|at| cover.get(at) <= Cover::Rug)
        })
    };
    let large = views
        .iter()
        .flat_map(View::rooms)
        .filter(|room| room.squares.len() >= 50);
    assert!(100 * large.clone().filter(is_cramped).count() <= 2 * large.count());
}

#[test]
fn nothing_is_drawn_between_a_sheets_frame_and_its_edge() {
    for (&layout, rooms) in Layout::VARIANTS
        .iter()
        .flat_map(|layout| [(layout, 3), (layout, 120)])
    {
        let view = gm_view(&make(
            "edge",
            DungeonRequest {
                rooms: Some(rooms),
                name: Some("W".repeat(80)),
                ..in_layout(layout)
            },
        ));
        for drawing in [
            map(
                &view,
                &view.floors[0],
                Budget {
                    scale: 20,
                    ..Budget::CHAT_MAP
                },
            ),
            closeup(&view, &view.floors[0].rooms[0], Budget::CLOSEUP),
        ] {
            let rows: Vec<&[u8]> = drawing
                .canvas
                .pixels()
                .chunks(drawing.size()[0] as usize)
                .collect();
            // The frame's top and bottom are the first and last rows with ink, and its sides end where they do.
            let inked = |row: &[u8]| {
                (
                    row.iter().position(|&pixel| pixel != 0),
                    row.iter().rposition(|&pixel| pixel != 0),
                )
            };
            let extents: Vec<_> = rows
                .iter()
                .map(|row| inked(row))
                .filter(|extent| extent.0.is_some())
                .collect();
            assert!(
                extents.iter().all(|extent| *extent == extents[0]),
                "{layout} at {rooms} rooms"
            );
        }
    }
}

#[test]
fn the_print_style_has_no_colour_and_white_paper() {
    let colours = palette::palette(&CONTENT.themes["sanctum"].look(false), Style::Print);
    assert!(
        colours
            .chunks(3)
            .all(|rgb| rgb[0] == rgb[1] && rgb[1] == rgb[2])
    );
    assert_eq!(colours[3 * usize::from(Material::Paper.inked(0))], 255);
}

#[test]
fn a_letter_that_the_font_lacks_does_not_blank_the_title() {
    let drawn = |name: &str| {
        let view = View {
            name: name.into(),
            ..gm_view(&make(
                "font",
                DungeonRequest {
                    rooms: Some(3),
                    ..DungeonRequest::default()
                },
            ))
        };
        map(&view, &view.floors[0], Budget::CHAT_MAP)
            .canvas
            .pixels()
            .to_vec()
    };
    assert!(drawn("Hall of 龍") == drawn("Hall of □") && drawn("Hall of □") != drawn(""));
    assert!(drawn("Подземелье") != drawn("") && drawn("Подземелье 🐉") == drawn("Подземелье"));
}
