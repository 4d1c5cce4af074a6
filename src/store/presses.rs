//! Remembers the button presses that have counted lately, each by a hash.

use std::time::Duration;

use sqlx::{query, query_scalar};

use super::{Db, Result};

impl Db {
    /// Returns whether a press has been saved and has not expired.
    pub async fn has_press(&mut self, digest: i64) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM presses
                                  WHERE digest = ? AND expires > unixepoch('subsec'))";
        Ok(query_scalar(sql).bind(digest).fetch_one(self.sql()).await?)
    }

    /// Remembers a press until `lifetime` has passed, however long it was to be remembered before.
    pub async fn save_press(&mut self, digest: i64, lifetime: Duration) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO presses (digest, expires)
                   VALUES (?, unixepoch('subsec') + ?)";
        let insert = query(sql).bind(digest).bind(lifetime.as_secs_f64());
        insert.execute(self.sql()).await?;
        Ok(())
    }

    pub async fn delete_expired_presses(&mut self) -> Result<()> {
        let delete = query("DELETE FROM presses WHERE expires <= unixepoch('subsec')");
        delete.execute(self.sql()).await?;
        Ok(())
    }
}
