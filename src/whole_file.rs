//! Writes a file whole or not at all.

use std::fs::File;
use std::io;
use std::path::Path;

/// `write` fills a temporary file beside `path`, which takes its place only on success.
pub fn replace<E: From<io::Error>>(path: &Path, write: impl FnOnce(&mut File) -> Result<(), E>) -> Result<(), E> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    // Made like any other file, so that it gets the user's usual permissions.
    let mut temporary = tempfile::Builder::new().prefix(".plotline-").make_in(folder, |path| File::create_new(path))?;
    write(temporary.as_file_mut())?;
    temporary.as_file().sync_all()?;
    temporary.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}
