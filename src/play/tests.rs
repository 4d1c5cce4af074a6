//! The rules of which dungeon and run are meant, and of undoing, on a real database.

use super::*;
use crate::generate::{DungeonRequest, generate};
use crate::testing::CONTENT;

const TABLE: Channel = Channel::Plain(ChannelId(100));
const DM: Channel = Channel::Direct(ChannelId(900));

fn thread(id: i64, is_public: bool) -> Channel {
    Channel::Thread {
        id: ChannelId(id),
        parent: TABLE.id(),
        is_public,
    }
}

struct World(
    Store,
    #[expect(dead_code, reason = "the folder lasts as long as this does")] tempfile::TempDir,
);

impl World {
    async fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self(
            Store::open(&folder.path().join("test.db"), &CONTENT)
                .await
                .unwrap(),
            folder,
        )
    }

    fn gm(&self, channel: Channel) -> Caller {
        Caller {
            store: self.0.clone(),
            content: CONTENT.clone(),
            user: UserId(1),
            channel,
        }
    }

    fn player(&self, channel: Channel) -> Caller {
        Caller {
            user: UserId(2),
            ..self.gm(channel)
        }
    }
}

impl Caller {
    async fn makes(&self, name: &str) -> DungeonId {
        let request = DungeonRequest {
            seed: Some(name.into()),
            name: Some(name.into()),
            rooms: Some(4),
            ..DungeonRequest::default()
        };
        let new = self.request(request, None).await.unwrap();
        let dungeon = generate(&CONTENT, &new.recipe);
        self.save_new(new, dungeon).await.unwrap().listing.id
    }

    async fn means(&self) -> String {
        self.as_gm(&DungeonQuery::Usual).await.unwrap().name
    }

    async fn reveals(&self, id: DungeonId, room: u16) {
        self.reveal(id, &room.into(), None).await.unwrap();
    }

    async fn sees(&self) -> Vec<u16> {
        let Ok(access) = self.access(&DungeonQuery::Usual).await else {
            return Vec::new();
        };
        self.suggest_rooms(&access, "")
            .await
            .unwrap()
            .iter()
            .map(|room| room.number)
            .collect()
    }

    async fn room(&self, number: u16) -> crate::model::dungeon::Room {
        self.open_as_gm(&DungeonQuery::Usual, Extent::Room(number))
            .await
            .unwrap()
            .dungeon
            .room(number)
            .unwrap()
            .clone()
    }
}

#[tokio::test]
async fn a_command_follows_its_thread_then_the_parent_then_the_threads_beside_it_then_the_gms_latest()
 {
    let world = World::new().await;
    world.gm(thread(1, true)).makes("First").await;
    world.gm(thread(2, true)).makes("Second").await;
    world.gm(thread(3, false)).makes("Private").await;
    world.gm(DM).makes("Latest").await;
    assert_eq!(world.gm(thread(1, true)).means().await, "First");
    assert_eq!(world.gm(thread(4, true)).means().await, "Second");
    assert_eq!(
        world.gm(Channel::Plain(ChannelId(101))).means().await,
        "Latest"
    );

    world.gm(TABLE).makes("Parent").await;
    assert_eq!(world.gm(thread(4, true)).means().await, "Parent");
    assert_eq!(world.gm(thread(1, true)).means().await, "First");
}

#[tokio::test]
async fn a_bare_recall_opens_what_was_prepared_since_until_a_table_has_seen_it() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    gm.reveals(gm.makes("Old").await, 1).await;
    let new = world.gm(DM).makes("New").await;
    assert!(matches!(gm.showing().await.unwrap(), Showing::Changes { open, .. } if open.id == new));

    world
        .gm(Channel::Plain(ChannelId(101)))
        .reveals(new, 1)
        .await;
    assert_eq!(
        gm.recall(&DungeonQuery::Usual, false).await.unwrap().name,
        "Old"
    );
    world.gm(DM).makes("Newer").await;
    assert_eq!(
        gm.recall(&DungeonQuery::Usual, false).await.unwrap().name,
        "Newer"
    );
}

#[tokio::test]
async fn a_fresh_run_takes_its_channels_threads_along_and_leaves_other_channels_be() {
    let world = World::new().await;
    let (gm, elsewhere) = (world.gm(TABLE), Channel::Plain(ChannelId(101)));
    let id = gm.makes("Keep").await;
    gm.reveals(id, 1).await;
    world.gm(thread(1, true)).reveals(id, 2).await;
    world.gm(elsewhere).reveals(id, 3).await;

    gm.recall(&DungeonQuery::Usual, true).await.unwrap();
    gm.reveals(id, 4).await;
    assert_eq!(world.player(thread(1, true)).sees().await, [4]);
    assert_eq!(world.player(elsewhere).sees().await, [1, 2, 3]);
}

#[tokio::test]
async fn a_fresh_run_in_one_thread_leaves_the_thread_beside_it_be() {
    let world = World::new().await;
    let (first, second) = (world.gm(thread(1, true)), world.gm(thread(2, true)));
    let id = first.makes("Keep").await;
    first.reveals(id, 1).await;
    second.recall(&DungeonQuery::Usual, true).await.unwrap();
    second.reveals(id, 2).await;
    assert_eq!(world.player(thread(1, true)).sees().await, [1]);
    assert_eq!(world.player(thread(2, true)).sees().await, [2]);
}

#[tokio::test]
async fn what_a_scout_sees_stays_in_the_side_room_until_it_is_revealed_in_the_open() {
    let world = World::new().await;
    let (gm, side_room) = (world.gm(TABLE), thread(1, false));
    let id = gm.makes("Keep").await;
    gm.reveals(id, 1).await;
    world.gm(side_room).reveals(id, 2).await;
    world.gm(DM).reveals(id, 3).await;
    assert_eq!(world.player(side_room).sees().await, [1, 2]);
    assert_eq!(world.player(TABLE).sees().await, [1]);

    gm.reveals(id, 2).await;
    assert_eq!(world.player(TABLE).sees().await, [1, 2]);
    gm.unreveal(&2.into(), None).await.unwrap();
    assert_eq!(world.player(side_room).sees().await, [1]);
}

#[tokio::test]
async fn an_undo_puts_back_what_was_there_but_never_wipes_out_a_later_edit() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let id = gm.makes("Keep").await;
    let first = gm.note(&2.into(), "one").await.unwrap().undoable.unwrap();
    let second = gm.note(&2.into(), "two").await.unwrap().undoable.unwrap();
    assert!(gm.undo(id, first).await.is_err());
    assert!(world.player(TABLE).undo(id, second).await.is_err());
    gm.undo(id, second).await.unwrap();
    assert_eq!(gm.room(2).await.notes, "one");

    let before = gm.room(2).await;
    let restock = Alteration::Restock {
        function: None,
        only: None,
    };
    let restock = gm
        .alter(&DungeonQuery::Usual, &2.into(), restock)
        .await
        .unwrap()
        .0
        .undoable
        .unwrap();
    gm.note(&2.into(), "three").await.unwrap();
    gm.undo(id, restock).await.unwrap();
    let after = gm.room(2).await;
    assert_eq!(
        (after.furniture, after.notes.as_str()),
        (before.furniture, "one\nthree")
    );

    gm.undo(id, gm.rename("Tower").await.unwrap().undoable.unwrap())
        .await
        .unwrap();
    assert_eq!(gm.means().await, "Keep");
}
