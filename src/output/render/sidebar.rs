//! Lays out and draws the list of names and symbols beside a map.
//!
//! The list is measured in lines, and flows into as many columns as it needs. All lengths are in
//! the frame's units. `legend` decides what is listed.

use super::frame::{FrameFont, Icon, MapFrame};
use crate::output::typeset::Face;
use crate::util::geometry::{Point, point};

pub const COLUMN_WIDTH: f32 = 8.6;
pub const LINE_HEIGHT: f32 = 1.2;
/// Headings, and whatever else is centred in a column, sit this far left of its true middle.
pub const CENTRE_SHIFT: f32 = 0.3;

/// One entry in the list beside a map.
pub enum SidebarEntry {
    /// A title with an ornamental rule under it.
    Heading(&'static str),
    /// An icon, and the name of what it stands for.
    Item(Icon, String),
}

impl SidebarEntry {
    /// Returns how many lines of a column the entry takes.
    fn lines(&self) -> usize {
        match self {
            Self::Heading(_) => 2,
            Self::Item(..) => 1,
        }
    }
}

/// Returns how many lines the entries would take in a single column.
pub fn count_lines(entries: &[SidebarEntry]) -> usize {
    entries.iter().map(SidebarEntry::lines).sum()
}

/// Splits entries into columns of at most `max_lines` lines, leaving no heading at the foot of one.
pub fn split_into_columns(entries: &[SidebarEntry], max_lines: usize) -> Vec<&[SidebarEntry]> {
    let mut columns = Vec::new();
    let mut column_start = 0;
    let mut lines_used = 0;
    for (index, entry) in entries.iter().enumerate() {
        let lines_needed = match entry {
            // A heading needs space for its first item too.
            SidebarEntry::Heading(_) => entry.lines() + 1,
            SidebarEntry::Item(..) => entry.lines(),
        };
        if lines_used > 0 && lines_used + lines_needed > max_lines {
            columns.push(&entries[column_start..index]);
            column_start = index;
            lines_used = 0;
        }
        lines_used += entry.lines();
    }
    if column_start < entries.len() {
        columns.push(&entries[column_start..]);
    }
    columns
}

impl MapFrame<'_> {
    /// Draws one column of the list beside a map, from `top_left` downward.
    pub fn draw_sidebar_column(&mut self, entries: &[SidebarEntry], top_left: Point) {
        let mut corner = top_left;
        for entry in entries {
            match entry {
                SidebarEntry::Heading(title) => self.draw_sidebar_heading(title, corner),
                SidebarEntry::Item(icon, name) => self.draw_sidebar_item(icon, name, corner),
            }
            corner.y += entry.lines() as f32 * LINE_HEIGHT;
        }
    }

    /// Draws a title centred in its column, with an ornamental rule under it.
    fn draw_sidebar_heading(&mut self, title: &str, top_left: Point) {
        const FONT: FrameFont = FrameFont::new(Face::Bold, 1.0);
        const TITLE_DROP: f32 = 0.95;
        const RULE_DROP: f32 = 1.9;
        const RULE_WIDTH: f32 = 7.0;

        let centre_x = top_left.x + COLUMN_WIDTH / 2.0 - CENTRE_SHIFT;
        self.write_centred(
            title,
            FONT,
            point(centre_x, top_left.y + TITLE_DROP),
            COLUMN_WIDTH,
        );
        self.draw_marker("rule", point(centre_x, top_left.y + RULE_DROP), RULE_WIDTH);
    }

    /// Draws one line of the list: an icon, with its name to the right.
    fn draw_sidebar_item(&mut self, icon: &Icon, name: &str, top_left: Point) {
        const ICON_INDENT: f32 = 0.7;
        const ICON_WIDTH: f32 = 1.05;
        const FONT: FrameFont = FrameFont::new(Face::Regular, 0.82);
        const NAME_INDENT: f32 = 1.55;
        const MAX_NAME_WIDTH: f32 = COLUMN_WIDTH - 1.9;

        let centre_y = top_left.y + LINE_HEIGHT / 2.0;
        self.draw_icon(icon, point(top_left.x + ICON_INDENT, centre_y), ICON_WIDTH);
        let name_start = point(top_left.x + NAME_INDENT, centre_y);
        self.write_left_aligned(name, FONT, name_start, MAX_NAME_WIDTH);
    }
}
