//! Finds the files that a design names: memory contents, and the HDL that messages quote.

use std::io;
use std::path::{Path, PathBuf};

use sigweave_ir::{Bits, Diagnostic, MemoryFiles, MemoryLoad, code};

/// The folders to look in, after the working folder.
#[derive(Clone, Debug, Default)]
pub(crate) struct SearchPath(Vec<PathBuf>);

impl SearchPath {
    pub(crate) fn add(&mut self, folder: &Path) {
        if !folder.as_os_str().is_empty() && !self.0.iter().any(|known| known == folder) {
            self.0.push(folder.to_owned());
        }
    }

    /// Only ordinary files count, since the name comes from the input and a device may never end.
    pub(crate) fn find(&self, name: &str) -> Option<PathBuf> {
        let mut candidates =
            std::iter::once(name.into()).chain(self.0.iter().map(|folder| folder.join(name)));
        candidates.find(|path: &PathBuf| path.is_file())
    }

    pub(crate) fn read(&self, name: &str) -> io::Result<String> {
        let path = self.find(name).ok_or_else(|| {
            let folders: String =
                self.0.iter().map(|folder| format!(" or in `{}`", folder.display())).collect();
            io::Error::new(
                io::ErrorKind::NotFound,
                format!("it is not in the working folder{folders}"),
            )
        })?;
        Ok(String::from_utf8_lossy(&std::fs::read(path)?).into_owned())
    }
}

impl MemoryFiles for SearchPath {
    fn load(&self, load: &MemoryLoad) -> Result<Bits, Box<Diagnostic>> {
        let text = self.read(load.file).map_err(|cause| {
            let message = format!("cannot read the memory file `{}`: {cause}", load.file);
            Diagnostic::error(code::MEMORY_FILE, load.loc, message)
                .with_help("`-I DIR` adds a folder to look in")
        })?;
        sigweave_mlir::load_memory(&text, load.file, load)
    }
}
