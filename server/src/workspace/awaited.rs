//! Carries a skill's text from the reading of its library to its own loading, so that a check reads each file once.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::skill::Location;

/// The files that a search found and that are not loaded yet. The default awaits none, and so never holds a text.
#[derive(Default)]
pub(super) struct Awaited(Mutex<FxHashMap<OsString, Option<String>>>);

impl Awaited {
    pub fn new(locations: &[Location]) -> Self {
        Self(Mutex::new(locations.iter().map(|location| (location.path.clone().into(), None)).collect()))
    }

    pub fn offer(&self, path: &Path, text: String) {
        if let Some(slot) = self.0.lock().unwrap_or_else(PoisonError::into_inner).get_mut(path.as_os_str()) {
            *slot = Some(text);
        }
    }

    pub fn take(&self, path: &Path) -> Option<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).remove(path.as_os_str())?
    }
}

#[cfg(test)]
mod tests {
    use crate::workspace::{Loader, discover, write};

    #[test]
    fn only_the_loader_that_searched_holds_a_text_and_only_until_it_is_loaded() {
        let folder = tempfile::tempdir().unwrap();
        let save = |name: &str, text| write(&folder.path().join(name).join("SKILL.md"), text).unwrap();
        ["a", "b", "c"].into_iter().for_each(|name| save(name, "Old."));
        let (all, _) = discover(&[folder.path().to_owned()]);
        let (mut searching, lasting) = (Loader::default(), Loader::default());
        searching.discover(&["a", "b"].map(|name| folder.path().join(name)));
        let text = |loader: &Loader, index: usize| loader.load(all[index].clone()).unwrap().text().to_owned();
        assert_eq!([text(&searching, 0), text(&lasting, 0)], ["Old.", "Old."]);
        ["b", "c"].into_iter().for_each(|name| save(name, "New."));
        assert_eq!([1, 1, 2].map(|index| text(&searching, index)), ["Old.", "New.", "New."]);
        assert_eq!(text(&lasting, 1), "New.");
    }
}
