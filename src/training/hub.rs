//! Finds a pretrained encoder's files: in a folder, or by name on Hugging Face.

use std::io;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use ureq::tls::{RootCerts, TlsConfig};

use super::TrainError;
use crate::whole_file;

const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

/// Returns the folder that holds the encoder, downloading into `cache` what is not there yet.
pub fn locate(encoder: &str, cache: &Path) -> Result<PathBuf, TrainError> {
    if Path::new(encoder).is_dir() {
        return Ok(encoder.into());
    }
    let is_part = |part: &str| part.starts_with(char::is_alphanumeric);
    if encoder.split('/').count() > 2 || !encoder.split('/').all(is_part) {
        return Err(TrainError::Invalid { path: encoder.into(), reason: "no such folder".into() });
    }
    let folder = cache.join("encoders").join(encoder);
    for file in FILES.into_iter().filter(|file| !folder.join(file).exists()) {
        let url = format!("https://huggingface.co/{encoder}/resolve/main/{file}");
        download(&url, &folder.join(file)).map_err(|cause| TrainError::Download { url, cause })?;
    }
    Ok(folder)
}

fn download(url: &str, path: &Path) -> Result<(), ureq::Error> {
    eprintln!("Downloading {url}");
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
    let body = ureq::Agent::config_builder().tls_config(tls).build().new_agent().get(url).call()?.into_body();
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left").expect("a valid template");
    let bar = ProgressBar::new(body.content_length().unwrap_or(0)).with_style(style);
    Ok(whole_file::replace(path, |file| io::copy(&mut bar.wrap_read(body.into_reader()), file).map(drop))?)
}
