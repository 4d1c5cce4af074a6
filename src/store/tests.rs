use super::*;
use crate::generate::DungeonRequest;
use crate::model::dungeon::Dungeon;
use crate::model::run;
use crate::output::key::{Card, Explained};
use crate::testing::{CONTENT, gm_view, make};

const OWNER: UserId = UserId(1);

async fn save(store: &Store, campaign: CampaignId, dungeon: &Dungeon) -> Result<DungeonId> {
    let mut db = store.write().await?;
    let id = db
        .insert_dungeon(
            campaign,
            dungeon,
            DungeonRows::of(dungeon),
            Draft::default(),
        )
        .await?;
    db.commit().await?;
    Ok(id)
}

async fn fresh() -> (tempfile::TempDir, Store, CampaignId, Dungeon) {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("test.db"), &CONTENT)
        .await
        .unwrap();
    let mut db = store.write().await.unwrap();
    let campaign = db.create_campaign(OWNER, "Tuesdays").await.unwrap().id;
    db.commit().await.unwrap();
    (
        folder,
        store,
        campaign,
        make(
            "store",
            DungeonRequest {
                rooms: Some(8),
                ..DungeonRequest::default()
            },
        ),
    )
}

#[tokio::test]
async fn a_full_disk_is_named_and_loses_nothing() {
    let (_folder, store, campaign, dungeon) = fresh().await;
    let first = save(&store, campaign, &dungeon).await.unwrap();
    // SQLite raises this to the current size, and reports the same error as for a full disk.
    sqlx::query("PRAGMA max_page_count = 1")
        .execute(&store.writer)
        .await
        .unwrap();
    assert!(matches!(
        save(&store, campaign, &dungeon).await,
        Err(StoreError::Full)
    ));

    sqlx::query("PRAGMA max_page_count = 100000")
        .execute(&store.writer)
        .await
        .unwrap();
    save(&store, campaign, &dungeon).await.unwrap();
    let mut db = store.read().await.unwrap();
    assert_eq!(db.count_in(campaign).await.unwrap(), 2);
    assert_eq!(
        db.excerpt(first, Extent::Whole).await.unwrap().unwrap(),
        dungeon
    );
    let verdict: String = sqlx::query_scalar("PRAGMA integrity_check")
        .fetch_one(db.sql())
        .await
        .unwrap();
    assert_eq!(verdict, "ok");
}

#[tokio::test]
async fn one_dungeon_is_found_among_five_hundred_by_any_words_and_wildcards_are_text() {
    let (_folder, store, campaign, mut dungeon) = fresh().await;
    let mut db = store.write().await.unwrap();
    for number in 0..500 {
        dungeon.name = if number == 7 {
            "The Æther's 100% Vault".into()
        } else {
            format!("Hold {number}").into()
        };
        db.insert_dungeon(
            campaign,
            &dungeon,
            DungeonRows::of(&dungeon),
            Draft::default(),
        )
        .await
        .unwrap();
    }
    for typed in ["VAULT  æther’s", "%", "tuesdays vault"] {
        let names: Vec<String> = db
            .search(OWNER, typed, 25)
            .await
            .unwrap()
            .into_iter()
            .map(|found| found.name)
            .collect();
        assert_eq!(names, ["The Æther's 100% Vault"], "{typed}");
    }
    assert_eq!(
        db.search(OWNER, "hold 4", 25).await.unwrap()[0].name,
        "Hold 4"
    );
    assert_eq!(db.search(UserId(2), "", 25).await.unwrap(), []);
}

#[tokio::test]
async fn the_id_of_a_deleted_dungeon_is_not_used_again() {
    let (_folder, store, campaign, dungeon) = fresh().await;
    let first = save(&store, campaign, &dungeon).await.unwrap();
    let mut db = store.write().await.unwrap();
    db.delete_dungeon(first).await.unwrap();
    db.commit().await.unwrap();
    assert_ne!(save(&store, campaign, &dungeon).await.unwrap(), first);
}

#[tokio::test]
async fn the_excerpt_round_a_room_says_all_of_it_that_the_whole_dungeon_does() {
    let (_folder, store, campaign, _) = fresh().await;
    let whole = make(
        "excerpt",
        DungeonRequest {
            rooms: Some(20),
            floors: Some(3),
            ..DungeonRequest::default()
        },
    );
    let (id, view) = (
        save(&store, campaign, &whole).await.unwrap(),
        gm_view(&whole),
    );
    let mut db = store.read().await.unwrap();
    for room in whole.rooms() {
        let part = db
            .excerpt(id, Extent::around(room.number))
            .await
            .unwrap()
            .unwrap();
        assert!(part.room_count() < 20);
        assert_eq!(
            Card::for_gm(
                &CONTENT,
                &part,
                part.room(room.number).unwrap(),
                &mut Explained::default()
            ),
            Card::for_gm(&CONTENT, &whole, room, &mut Explained::default())
        );
        assert_eq!(
            run::parts(&part, room.number),
            run::parts(&whole, room.number)
        );
        assert_eq!(gm_view(&part).room(room.number), view.room(room.number));
    }
}

#[tokio::test]
async fn seeds_and_descriptions_can_be_read_with_plain_sql() {
    let (_folder, store, campaign, dungeon) = fresh().await;
    save(&store, campaign, &dungeon).await.unwrap();
    let sql = "SELECT seed, description FROM dungeons JOIN rooms ON dungeon = id WHERE number = 2";
    let row: (String, String) = sqlx::query_as(sql).fetch_one(&store.readers).await.unwrap();
    assert_eq!(
        row,
        (
            "store".into(),
            dungeon.room(2).unwrap().description.to_string()
        )
    );
}
