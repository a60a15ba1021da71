//! Writes results: to standard output, or to a file that is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use sigweave::Error;

use crate::progress;

const BUFFER_BYTES: usize = 1 << 16;

pub(crate) type Sink<'a> = BufWriter<&'a mut dyn Write>;

/// Where a result goes.
#[derive(PartialEq)]
pub(crate) struct Output(Option<PathBuf>);

impl Output {
    pub(crate) fn standard() -> Output {
        Output(None)
    }

    /// The file that `-o` names, which must be none of `inputs`. `-` is standard output.
    pub(crate) fn new(path: Option<&Path>, inputs: &[PathBuf]) -> Result<Output, Error> {
        let standard = ["-", "/dev/stdout"].map(Path::new);
        let output = Output(path.filter(|path| !standard.contains(path)).map(Path::to_owned));
        output.spare(inputs).map(|()| output)
    }

    /// Refuses to be any of `inputs`.
    pub(crate) fn spare(&self, inputs: &[PathBuf]) -> Result<(), Error> {
        let Some((path, real)) =
            self.0.as_ref().and_then(|path| Some((path, fs::canonicalize(path).ok()?)))
        else {
            return Ok(());
        };
        if inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == real)) {
            return Err(Error::unusable(format!(
                "`{}` is an input, and would be overwritten",
                path.display()
            )));
        }
        Ok(())
    }

    /// Whether this is a terminal, and the user has not asked for plain text.
    pub(crate) fn takes_colour(&self) -> bool {
        self.0.is_none()
            && anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
    }

    /// The file's extension, in lower case.
    pub(crate) fn extension(&self) -> Option<String> {
        Some(self.0.as_ref()?.extension()?.to_string_lossy().to_lowercase())
    }

    pub(crate) fn write<T>(
        &self,
        contents: impl FnOnce(&mut Sink) -> io::Result<T>,
    ) -> Result<T, Error> {
        let (written, name) = match &self.0 {
            Some(path) => (write_file(path, contents), format!("`{}`", path.display())),
            None => {
                progress::end();
                (buffered(&mut io::stdout().lock(), contents), "to standard output".to_owned())
            }
        };
        written.map_err(|cause| Error::unusable(format!("cannot write {name}: {cause}")))
    }
}

fn buffered<T>(
    out: &mut dyn Write,
    contents: impl FnOnce(&mut Sink) -> io::Result<T>,
) -> io::Result<T> {
    let mut sink = BufWriter::with_capacity(BUFFER_BYTES, out);
    let result = contents(&mut sink)?;
    sink.flush().map(|()| result)
}

fn write_file<T>(path: &Path, contents: impl FnOnce(&mut Sink) -> io::Result<T>) -> io::Result<T> {
    let existing = fs::metadata(path).ok();
    // A device or a pipe cannot be replaced, and a folder gives its error here.
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return buffered(&mut File::options().write(true).open(path)?, contents);
    }
    // Through a link, it is the file behind it that is replaced.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let mut draft = tempfile::Builder::new()
        .prefix(".sigweave-")
        .make_in(folder, |path| File::create_new(path))?;
    let result = buffered(draft.as_file_mut(), contents)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.persist(&path)?;
    Ok(result)
}
