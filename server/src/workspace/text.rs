//! Reading and writing one file.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use atomic_write_file::AtomicWriteFile;

use super::git::repository_top;
use crate::skill::Location;
use crate::syntax::{LimitExceeded, MAX_FILE_BYTES};

#[derive(Debug, thiserror::Error)]
#[error("the file is not UTF-8 (from line {line}); save it as UTF-8, which is what agents read")]
struct NotUtf8 {
    line: usize,
}

pub fn read(path: &Path) -> Result<String> {
    read_with(path, &fs::metadata(path)?)
}

pub(super) fn read_located(location: &Location) -> Result<String> {
    if location.is_symlink {
        ensure_link_stays_near(&location.path, &location.root)?;
    }
    read(&location.path)
}

/// A link from an untrusted repository must not bring the user's other files into a report.
/// Outside a repository, `project` is what counts as near.
pub(super) fn ensure_link_stays_near(link: &Path, project: &Path) -> Result<()> {
    let target = dunce::canonicalize(link).context("it is a link that leads nowhere")?;
    let repository = repository_top(link);
    let is_near = dunce::canonicalize(repository.unwrap_or(project)).is_ok_and(|near| target.starts_with(near));
    let is_same_kind = target.file_name().zip(link.file_name()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
    ensure!(is_near || is_same_kind, "it links to another kind of file outside the project, which is not read");
    Ok(())
}

/// A link may lead anywhere, so this refuses one.
pub(super) fn read_unlinked(path: &Path) -> Result<String> {
    read_with(path, &fs::symlink_metadata(path)?)
}

fn read_with(path: &Path, metadata: &fs::Metadata) -> Result<String> {
    // Opening a pipe would wait for ever.
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(metadata.len() <= MAX_FILE_BYTES as u64, LimitExceeded::FileSize);
    read_into(Vec::with_capacity(metadata.len() as usize + 1), File::open(path)?)
}

/// Under the same limits as a file.
pub fn read_stream(stream: impl Read) -> Result<String> {
    read_into(Vec::new(), stream)
}

fn read_into(mut bytes: Vec<u8>, stream: impl Read) -> Result<String> {
    stream.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_FILE_BYTES, LimitExceeded::FileSize);
    String::from_utf8(bytes).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|byte| *byte == b'\n').count();
        NotUtf8 { line }.into()
    })
}

/// What agents will trip over in a saved file, and a buffer that starts with this character does not show.
pub fn encoding_fault(path: &Path, buffer_start: Option<char>) -> Option<&'static str> {
    match read(path) {
        Ok(text) if text.starts_with('\u{feff}') && buffer_start != Some('\u{feff}') => {
            Some("the saved file starts with a byte order mark, so Codex drops the skill: save it as UTF-8 without one")
        }
        Err(error) if error.is::<NotUtf8>() => {
            Some("the saved file is not UTF-8, which is what agents read: save it as UTF-8")
        }
        _ => None,
    }
}

/// Writes atomically, keeping the file's permissions and any symlink to it.
pub fn write(path: &Path, text: &str) -> Result<()> {
    let write = || -> Result<()> {
        let target = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        ensure_writable(&target)?;
        fs::create_dir_all(target.parent().unwrap_or(Path::new(".")))?;
        let mut file = AtomicWriteFile::open(&target)?;
        file.write_all(text.as_bytes())?;
        Ok(file.commit()?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Writes only if the file still holds what it held when it was read, or is still absent.
pub fn replace(path: &Path, before: Option<&str>, after: &str) -> Result<()> {
    if needs_replacing(path, before, after)? { write(path, after) } else { Ok(()) }
}

/// Replaces files in a folder, each given by its name, old text and new text. If one is seen to have changed or to be
/// read-only, none is written.
pub fn replace_all(folder: &Path, changes: &[(&str, Option<&str>, &str)]) -> Result<()> {
    let mut needed = Vec::new();
    for (name, before, after) in changes {
        let path = folder.join(name);
        if needs_replacing(&path, *before, after)? {
            ensure_writable(&path).with_context(|| format!("cannot write {name}"))?;
            needed.push((path, after));
        }
    }
    needed.into_iter().try_for_each(|(path, after)| write(&path, after))
}

fn needs_replacing(path: &Path, before: Option<&str>, after: &str) -> Result<bool> {
    let current = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        other => Some(other.with_context(|| format!("cannot write {}", path.display()))?),
    };
    match current.as_deref() {
        Some(current) if current == after.as_bytes() => Ok(false),
        current if current == before.map(str::as_bytes) => Ok(true),
        Some(_) => bail!("{} changed while it was being checked, so it was left alone", path.display()),
        None => bail!("{} was deleted while it was being checked, so it was not written", path.display()),
    }
}

fn ensure_writable(path: &Path) -> Result<()> {
    ensure!(!fs::metadata(path).is_ok_and(|metadata| metadata.permissions().readonly()), "the file is read-only");
    Ok(())
}
