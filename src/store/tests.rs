use super::*;
use crate::dungeon::Dungeon;
use crate::generate::Request;
use crate::testing::make;

const OWNER: UserId = UserId(1);

async fn save(store: &Store, campaign: CampaignId, dungeon: &Dungeon) -> Result<DungeonId> {
    let mut db = store.write().await?;
    let id = db.insert_dungeon(campaign, dungeon, Body::pack(dungeon), Draft::default()).await?;
    db.commit().await?;
    Ok(id)
}

async fn fresh() -> (tempfile::TempDir, Store, CampaignId, Dungeon) {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("test.db")).await.unwrap();
    let mut db = store.write().await.unwrap();
    let campaign = db.create_campaign(OWNER, "Tuesdays").await.unwrap().id;
    db.commit().await.unwrap();
    (folder, store, campaign, make("store", Request::default()))
}

#[tokio::test]
async fn a_full_disk_is_named_and_loses_nothing() {
    let (_folder, store, campaign, dungeon) = fresh().await;
    let first = save(&store, campaign, &dungeon).await.unwrap();
    // SQLite raises this to the current size, and reports the same error as for a full disk.
    sqlx::query("PRAGMA max_page_count = 1").execute(&store.writer).await.unwrap();
    assert!(matches!(save(&store, campaign, &dungeon).await, Err(StoreError::Full)));

    sqlx::query("PRAGMA max_page_count = 100000").execute(&store.writer).await.unwrap();
    save(&store, campaign, &dungeon).await.unwrap();
    let mut db = store.read().await.unwrap();
    assert_eq!(db.count_in(campaign).await.unwrap(), 2);
    assert_eq!(db.body(first).await.unwrap().unwrap().unpack::<Dungeon>().unwrap(), dungeon);
    let verdict: String = sqlx::query_scalar("PRAGMA integrity_check").fetch_one(db.sql()).await.unwrap();
    assert_eq!(verdict, "ok");
}

#[tokio::test]
async fn one_dungeon_is_found_among_five_hundred_by_any_words_and_wildcards_are_text() {
    let (_folder, store, campaign, mut dungeon) = fresh().await;
    let mut db = store.write().await.unwrap();
    for number in 0..500 {
        dungeon.name = if number == 7 { "The Æther's 100% Vault".into() } else { format!("Hold {number}") };
        db.insert_dungeon(campaign, &dungeon, Body::pack(&()), Draft::default()).await.unwrap();
    }
    for typed in ["VAULT  æther’s", "%", "tuesdays vault"] {
        let names: Vec<String> =
            db.search(OWNER, typed, 25).await.unwrap().into_iter().map(|found| found.name).collect();
        assert_eq!(names, ["The Æther's 100% Vault"], "{typed}");
    }
    assert_eq!(db.search(OWNER, "hold 4", 25).await.unwrap()[0].name, "Hold 4");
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
