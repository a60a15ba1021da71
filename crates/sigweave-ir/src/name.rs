//! Interned strings.
//!
//! The interning crates that give a plain pointer set up a table of a million slots, and touching its
//! pages took a tenth of a medium design's conversion. This one grows with the names.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Mutex, PoisonError};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Enough that threads seldom meet.
const SHARDS: usize = 64;

static INTERNED: [Mutex<HashTable<Name>>; SHARDS] =
    [const { Mutex::new(HashTable::new()) }; SHARDS];

/// A string that is cheap to copy, compare and hash, and valid in every unit and thread.
#[derive(Clone, Copy)]
pub struct Name(&'static Entry);

struct Entry {
    /// Of the text and not of its address, so that tables behave the same in every run.
    hash: u64,
    text: Box<str>,
}

impl Name {
    pub fn as_str(&self) -> &'static str {
        &self.0.text
    }

    fn intern(text: &str) -> Name {
        let hash = FxBuildHasher.hash_one(text);
        // A table uses the lowest and the highest bits.
        let mut shard =
            INTERNED[(hash >> 32) as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner);
        let entry = shard.entry(hash, |name| name.as_str() == text, |name| name.0.hash);
        *entry.or_insert_with(|| Name(Box::leak(Box::new(Entry { hash, text: text.into() })))).get()
    }
}

impl<T: AsRef<str> + ?Sized> From<&T> for Name {
    fn from(text: &T) -> Name {
        Name::intern(text.as_ref())
    }
}

impl From<String> for Name {
    fn from(text: String) -> Name {
        Name::from(text.as_str())
    }
}

impl Default for Name {
    fn default() -> Name {
        Name::from("")
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Name) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Name {}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl PartialEq<str> for Name {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Name) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Name) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
