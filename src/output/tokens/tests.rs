use std::collections::HashSet;

use itertools::iproduct;

use super::*;

const SIDES: [TokenSide; 3] = [TokenSide::Party, TokenSide::Foes, TokenSide::Neutral];
const HEALTHS: [Health; 4] = [Health::Unhurt, Health::Bloodied, Health::Down, Health::Dead];

fn goblin(content: &Content) -> TokenFace {
    TokenFace {
        portrait: content.portraits.of_creature("Goblin Warrior", "Fey"),
        side: TokenSide::Foes,
        label: "G2".to_owned(),
        health: Health::Unhurt,
        has_turn: false,
    }
}

/// Returns a goblin's token on every side and in every state.
fn every_state(content: &Content) -> Vec<TokenFace> {
    let states = iproduct!(SIDES, [false, true], HEALTHS);
    let faces = states.map(|(side, has_turn, health)| TokenFace {
        side,
        health,
        has_turn,
        ..goblin(content)
    });
    faces.collect()
}

#[test]
fn every_portrait_is_drawn_and_no_two_are_the_same() {
    let content = Content::built_in();
    let mut seen = HashSet::new();
    for portrait in content.portraits.ids() {
        let face = TokenFace {
            portrait,
            ..goblin(&content)
        };
        let token = paint_token(&content, &face, 30);
        assert!(seen.insert(token.pixels.into_raw()), "{portrait:?}");
    }
}

#[test]
fn every_side_and_state_looks_different() {
    let content = Content::built_in();
    let mut seen = HashSet::new();
    for face in every_state(&content) {
        let token = paint_token(&content, &face, 30);
        assert!(seen.insert(token.pixels.into_raw()), "{face:?}");
    }
}

#[test]
fn sides_differ_in_outline_as_well_as_colour() {
    let content = Content::built_in();
    let mut silhouettes = HashSet::new();
    for side in SIDES {
        let token = paint_token(
            &content,
            &TokenFace {
                side,
                ..goblin(&content)
            },
            30,
        );
        let opacities: Vec<u8> = token.pixels.pixels().map(|pixel| pixel[3]).collect();
        assert!(silhouettes.insert(opacities), "{side:?}");
    }
}

#[test]
fn no_label_or_glow_is_cut_off_by_the_edge_of_the_image() {
    let content = Content::built_in();
    let labels = [
        "",
        "I",
        "WW12",
        "Wolfgang the Third",
        "🐉",
        "墓",
        "\u{301}",
        "Ág",
    ];
    for (label, diameter) in iproduct!(labels, [24, 65, 200]) {
        let face = TokenFace {
            label: label.to_owned(),
            has_turn: true,
            ..goblin(&content)
        };
        let image = paint_token(&content, &face, diameter).pixels;
        let last = image.width() - 1;
        for along in 0..=last {
            for (x, y) in [(along, 0), (along, last), (0, along), (last, along)] {
                assert!(image[(x, y)][3] < 128, "{label} at {diameter}");
            }
        }
    }
}

#[test]
fn a_ring_is_as_wide_as_the_diameter() {
    let content = Content::built_in();
    let face = TokenFace {
        side: TokenSide::Party,
        ..goblin(&content)
    };
    let image = paint_token(&content, &face, 100).pixels;
    let middle = image.height() / 2;
    let opaque = (0..image.width()).filter(|&x| image[(x, middle)][3] > 220);
    assert_eq!(opaque.count(), 100);
}

#[test]
fn a_token_is_blended_onto_a_picture_and_clipped_at_its_edges() {
    let half_red = image::Rgba([100, 0, 0, 127]);
    let token = TokenImage {
        pixels: RgbaImage::from_pixel(2, 2, half_red),
    };
    let mut picture = [200; 2 * 2 * 3];
    for centre in [(0, 0), (2, 2), (-9, 1), (1, 9)] {
        token.paint_onto(&mut picture, 2, centre);
    }
    let (stained, clean) = ([200, 100, 100], [200; 3]);
    assert_eq!(picture, [stained, clean, clean, stained].as_flattened());
}

#[test]
fn a_token_is_drawn_only_once() {
    let content = Content::built_in();
    let first = draw_token(&content, &goblin(&content), 41);
    assert!(Arc::ptr_eq(
        &first,
        &draw_token(&content, &goblin(&content), 41)
    ));
}

/// Writes every portrait, and then every state, to `tokens-120.png` and `tokens-30.png` in the
/// temporary folder.
#[test]
#[ignore = "it makes pictures for a person to judge"]
fn contact_sheets() {
    const COLUMNS: usize = 16;
    const FLOOR_GREY: u8 = 120;
    let content = Content::built_in();
    let mut faces = Vec::new();
    for portrait in content.portraits.ids() {
        faces.push(TokenFace {
            portrait,
            label: String::new(),
            ..goblin(&content)
        });
    }
    faces.extend(every_state(&content));

    for diameter in [120, 30] {
        let cell = diameter as usize * 5 / 4;
        let width = COLUMNS * cell;
        let height = faces.len().div_ceil(COLUMNS) * cell;
        let mut sheet = vec![FLOOR_GREY; width * height * 3];
        for (index, face) in faces.iter().enumerate() {
            let x = index % COLUMNS * cell + cell / 2;
            let y = index / COLUMNS * cell + cell / 2;
            let token = paint_token(&content, face, diameter);
            token.paint_onto(&mut sheet, width, (x as i32, y as i32));
        }
        let path = std::env::temp_dir().join(format!("tokens-{diameter}.png"));
        let file = std::fs::File::create(path).unwrap();
        let mut encoder = png::Encoder::new(file, width as u32, height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder
            .write_header()
            .unwrap()
            .write_image_data(&sheet)
            .unwrap();
    }
}
