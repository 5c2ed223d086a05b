//! Replacing a file whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::{Builder, NamedTempFile};

/// A file that is to be edited, as it was before it was read.
pub struct Target {
    /// With its links resolved, so that a link stays a link.
    pub path: PathBuf,
    metadata: Metadata,
}

impl Target {
    pub fn new(path: &Path) -> io::Result<Target> {
        let path = fs::canonicalize(path)?;
        Ok(Target { metadata: path.metadata()?, path })
    }

    pub fn is_file(&self) -> bool {
        self.metadata.is_file()
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new("."))
    }

    fn ensure_unchanged(&self) -> io::Result<()> {
        match stamp(&self.path.metadata()?) == stamp(&self.metadata) {
            true => Ok(()),
            false => Err(io::Error::other("it was changed by something else in the meantime")),
        }
    }
}

#[cfg(unix)]
fn stamp(metadata: &Metadata) -> impl PartialEq + use<> {
    use std::os::unix::fs::MetadataExt;
    (metadata.len(), metadata.modified().ok(), metadata.ino(), metadata.mode())
}

#[cfg(not(unix))]
fn stamp(metadata: &Metadata) -> impl PartialEq + use<> {
    (metadata.len(), metadata.modified().ok())
}

/// The new content. It has no name until it is whole, so not even a kill leaves anything behind.
pub struct Replacement(BufWriter<File>);

impl Replacement {
    pub fn new(target: &Target) -> io::Result<Replacement> {
        // A rename asks only for the folder's permission, and would get round that of the file.
        if target.metadata.permissions().readonly() {
            return Err(io::Error::other("it is read-only"));
        }
        File::options().append(true).open(&target.path)?;
        Ok(Replacement(BufWriter::with_capacity(128 << 10, tempfile::tempfile_in(target.folder())?)))
    }

    pub fn store(self, target: &Target) -> io::Result<()> {
        let mut file = self.0.into_inner()?;
        finish(&file, &target.metadata)?;
        target.ensure_unchanged()?;
        let mut names = Builder::new();
        names.prefix(".jstage-");
        let named = match names.make_in(target.folder(), |path| link(&file, path)) {
            Ok(linked) => linked.into_temp_path(),
            Err(_) => copied(&mut file, names.tempfile_in(target.folder())?, target)?.into_temp_path(),
        };
        Ok(named.persist(&target.path)?)
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// The owner comes first, since changing it clears the set-user-ID bit.
fn finish(file: &File, like: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, but its owner may choose among their groups.
        let _ = fchown(file, Some(like.uid()), Some(like.gid())).or_else(|_| fchown(file, None, Some(like.gid())));
    }
    file.set_permissions(like.permissions())?;
    file.sync_all()
}

#[cfg(target_os = "linux")]
fn link(file: &File, path: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    let own = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file));
    Ok(linkat(CWD, own, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Copies the content to a file that has a name, for systems that cannot give one to a file that has none.
fn copied(file: &mut File, mut named: NamedTempFile, target: &Target) -> io::Result<NamedTempFile> {
    file.rewind()?;
    io::copy(file, &mut named)?;
    finish(named.as_file(), &target.metadata)?;
    target.ensure_unchanged()?;
    Ok(named)
}
