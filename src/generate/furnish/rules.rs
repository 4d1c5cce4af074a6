//! Carries out a room function's furniture rules, and then fills in what is still bare.

use super::{Furnisher, Job, MOST_COVER};
use crate::content::{Body, Function, PIECES, Place, Rule, ThemeContent};
use crate::geometry::Square;

/// Below this share of its floor, in percent, a room looks bare and gets more.
const SPARSE: usize = 23;
/// A room of so many squares needs this share of them, in percent, filled away from its walls.
const LARGE_ROOM: usize = 54;
const BARE_MIDDLE: usize = 9;
const CAVE_GROWTH: [&str; 3] = ["stalagmite", "boulder", "mushrooms"];

impl Furnisher<'_> {
    pub fn add_signature(&mut self, function: &Function) {
        for rule in function.furniture.iter().filter(|rule| rule.signature) {
            let mut placed = self.follow(rule, function);
            for (place, forced) in [(Place::Wall, false), (Place::Wall, true), (Place::Scatter, true)] {
                let missing = rule.count[0].clamp(1, 2).saturating_sub(placed);
                placed += self.arrange(Job { forced, ..Job::new(&rule.piece, place, true) }, missing);
            }
        }
        // What lies under or leads to the signature piece must be down before anyone stands there.
        for rule in function.furniture.iter().filter(|rule| !rule.signature && is_groundwork(rule)) {
            self.follow(rule, function);
        }
    }

    /// Adds the piece that an oddity is, and gives its square.
    pub fn add_feature(&mut self, kind: &str) -> Option<Square> {
        let piece = &PIECES[kind];
        let stands_alone = piece.body != Body::Hung && piece.size.w == piece.size.h && self.dice.percent(50);
        let places = if stands_alone { [Place::Scatter, Place::Wall] } else { [Place::Wall, Place::Scatter] };
        let mut attempts = [false, true]
            .into_iter()
            .flat_map(|forced| places.map(|place| Job { forced, ..Job::new(kind, place, true) }));
        attempts.find(|&job| self.arrange(job, 1) == 1)?;
        self.pieces.last().map(|piece| piece.at)
    }

    /// Carries out the other rules, leaving `spare` squares for creatures and traps, and a place for the room's number.
    pub fn add_the_rest(&mut self, function: &Function, theme: &ThemeContent, spare: usize) {
        self.spare = spare;
        // A bare patch of wall would give a secret door away. Screens hang on plain walls too, so they tell nothing.
        for spot in std::mem::take(&mut self.secret_doors) {
            if self.free.covers(spot.rect) && self.dice.percent(50) {
                self.put(Job::new(&theme.screen, Place::Wall, false), spot, None);
            }
        }
        for rule in function.furniture.iter().filter(|rule| !rule.signature && !is_groundwork(rule)) {
            self.follow(rule, function);
        }
        // A large room takes a second helping of what stands along its walls.
        for rule in
            function.furniture.iter().filter(|rule| matches!(rule.place, Place::Row | Place::Heap | Place::Wall))
        {
            if self.cover() < SPARSE && rule.count[1] > 1 && PIECES[&rule.piece].body != Body::Hung {
                self.follow(&Rule { signature: false, ..rule.clone() }, function);
            }
        }
        if self.is_cave {
            for kind in CAVE_GROWTH {
                self.follow(&Rule { chance: Some(55), ..Rule::new(kind, Place::Heap, [1, 4]) }, function);
            }
        } else if self.has_bare_middle() {
            self.follow(&Rule::new(&theme.support, Place::Colonnade, [4, 4]), function);
        }
        if self.dice.percent(35) {
            let count = self.dice.roll(1..=2) as usize;
            self.arrange(Job::new(&theme.screen, Place::Wall, false), count);
        }
        let mut fillers: Vec<&String> = theme.fillers.iter().collect();
        self.dice.shuffle(&mut fillers);
        for kind in fillers {
            // A leader's hall is kept swept.
            if self.cover() < SPARSE && self.leader.is_none() && !self.pieces.iter().any(|piece| piece.kind == *kind) {
                let place = match PIECES[kind].body {
                    _ if kind == "cobweb" => Place::Corners,
                    Body::Flat => Place::Scatter,
                    _ => Place::Wall,
                };
                self.follow(&Rule::new(kind, place, [1, 3]), function);
            }
        }
        self.reserve_number();
    }

    /// As when a function that suits a closet is given a hall.
    fn has_bare_middle(&self) -> bool {
        let clear_of_walls = self.pieces.iter().filter(|piece| !self.touches_wall(piece.rect()));
        let (filled, squares) =
            (clear_of_walls.map(|piece| piece.size.area() as usize).sum::<usize>(), self.room.squares.len());
        squares >= LARGE_ROOM && 100 * filled / squares < BARE_MIDDLE
    }

    fn applies(&mut self, rule: &Rule) -> bool {
        rule.chance.is_none_or(|chance| self.dice.percent(chance))
            && self.room.squares.len() >= rule.from_squares
            && !self.pieces.iter().any(|piece| rule.unless.contains(&piece.kind))
            && (rule.signature || self.cover() < MOST_COVER)
    }

    /// Carries out a rule, and says how many pieces it placed.
    fn follow(&mut self, rule: &Rule, function: &Function) -> usize {
        if !self.applies(rule) {
            return 0;
        }
        let job = Job::new(&rule.piece, rule.place, rule.signature);
        let [least, most] = rule.count;
        let growth = (self.room.squares.len() as i32 - 20 + self.dice.roll(0..=25)).clamp(0, 80) as usize;
        let count = least + ((most - least) * growth + 40) / 80;
        let is_followed_by = |place| {
            function.furniture.iter().any(|other| other.place == place && other.of.as_ref() == Some(&rule.piece))
        };

        let before = self.pieces.len();
        match (rule.place, &rule.of) {
            (_, Some(anchor_kind)) => {
                let anchors: Vec<usize> =
                    (0..before).filter(|&index| self.pieces[index].kind == *anchor_kind).collect();
                anchors.into_iter().for_each(|anchor| self.attend(job, anchor, count));
            }
            (Place::Head, _) => {
                self.at_head(job, is_followed_by(Place::Under) && job.piece.size.area() == 1);
                self.along_walls(job, count.saturating_sub(1));
            }
            // The room has pillars of its own.
            (Place::Colonnade, _)
                if !rule.signature && self.pieces.iter().any(|piece| piece.built_in && piece.tall) => {}
            (Place::Row, _) => self.in_rows(job, count, rule.gap),
            (Place::Ranks | Place::Centre, _) if count > 1 => self.in_ranks(job, count, is_followed_by(Place::Around)),
            _ => _ = self.arrange(job, count),
        }
        self.pieces.len() - before
    }

    fn arrange(&mut self, job: Job, count: usize) -> usize {
        let before = self.pieces.len();
        match job.place {
            _ if count == 0 => {}
            Place::Corners => self.in_corners(job, count),
            Place::Heap => self.in_heap(job, count),
            Place::Centre | Place::Ranks => self.at_centre(job),
            Place::Colonnade => self.in_colonnade(job, count),
            Place::Aisle => self.down_aisle(job),
            Place::Scatter => self.scattered(job, count),
            _ => self.along_walls(job, count),
        }
        self.pieces.len() - before
    }
}

fn is_groundwork(rule: &Rule) -> bool {
    rule.place == Place::Aisle || rule.place == Place::Under && rule.piece == "dais"
}
