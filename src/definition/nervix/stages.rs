//! From a codec to the stages that run it in one direction.

use super::codec_statement::{CodecProgram, CodecStatement, MessageNames, Payload};
use super::protobuf::{Fits, MessageTypes};
use super::wire::{WireCodec, write_cbor};
use super::{Codec, Schema, formats};
use crate::definition::recipe::{Compiled, boxed, native};
use crate::definition::{Finding, Pipeline, Recipe, Request, protobuf, sending};
use crate::format::{self, Encoding, Format};
use crate::program::{Options, Program};
use crate::stage::{Batch, Mode, Stage};

/// `schema` and `wire` are absent if they are not declared, which has been reported.
pub fn add(
    codec: &CodecStatement,
    schema: Option<&Schema>,
    wire: Option<&Schema>,
    request: &Request,
    pipeline: &mut Pipeline,
) -> Result<(), Finding> {
    let mut builder = StageBuilder { codec, schema: schema.cloned(), request, pipeline };
    let not_emulated = |what: &str| match request.is_checking() {
        true => Finding::note(format!("{what} is not emulated, so what this codec reads and writes is not checked")),
        false => Finding::invalid(format!("{what} codecs are not emulated")),
    };
    let format = |name: &str| format::named(&name.to_lowercase()).unwrap_or_default();
    if request.is_checking() {
        builder.compile_programs();
    }
    match &codec.payload {
        Payload::Wire("AVRO", _) => Err(not_emulated("AVRO")),
        Payload::Syslog => Err(not_emulated("SYSLOG")),
        Payload::Protobuf(messages) => builder.protobuf(messages),
        Payload::Wire(name, _) => {
            builder.wire(format(name), wire);
            Ok(())
        }
        Payload::Jaq(_) if request.is_checking() => Ok(()),
        Payload::Jaq(name) if request.emit => builder.emit(format(name), None),
        Payload::Jaq(name) => builder.ingest(format(name)),
    }
}

struct StageBuilder<'a> {
    codec: &'a CodecStatement,
    schema: Option<Schema>,
    request: &'a Request,
    pipeline: &'a mut Pipeline,
}

fn undeclared(direction: &str, help: &str) -> Finding {
    Finding::invalid(format!("the codec does not declare {direction}")).with_help(help.to_owned())
}

impl StageBuilder<'_> {
    fn push(&mut self, program: &CodecProgram, mode: Mode, engine: Compiled, batch: Option<Batch>) {
        let recipe = Recipe {
            name: self.codec.name.clone(),
            location: Some(program.location.clone()),
            is_verbatim: true,
            ..Recipe::new(mode, program.text.clone())
        };
        if let Some(stage) = self.pipeline.build_stage(&recipe, mode, engine) {
            self.pipeline.stages.push(Stage { barrier: batch.map(|batch| Box::new(batch) as _), ..stage });
        }
    }

    /// A program that stands for what Nervix does without one.
    fn implied(&self, program: &str) -> CodecProgram {
        CodecProgram { text: program.into(), location: self.codec.location.clone() }
    }

    fn compile_programs(&mut self) {
        for program in [&self.codec.ingestion, &self.codec.emitting, &self.codec.batch].into_iter().flatten() {
            self.push(program, Mode::Split, boxed(Codec::ingesting(None, &program.text, None)), None);
        }
    }

    fn wire(&mut self, format: &'static dyn Format, wire: Option<&Schema>) {
        let (Some(schema), Request { emit, batch, .. }) = (self.schema.take(), self.request) else { return };
        let engine = WireCodec { name: self.codec.name.clone(), schema, wire: wire.filter(|_| !emit).cloned() };
        self.push(&self.implied("."), Mode::Transform, boxed(Ok(engine)), None);
        if batch.is_some() {
            self.push(&self.implied("."), Mode::Transform, boxed(Program::compile(".", &Options::default())), *batch);
        }
        if *emit {
            let encoding = || match wire.filter(|_| format == format::CBOR).cloned() {
                Some(wire) => sending::encoding(move |value, writer| write_cbor(&wire, value, writer)),
                None => Encoding { format, ..Encoding::default() },
            };
            self.pipeline.encoding = (!self.request.has_output_format).then(encoding);
        } else {
            self.pipeline.input_format = Some(format);
            self.pipeline.transcoder = Some(formats::transcode_wire);
        }
    }

    fn ingest(&mut self, format: &'static dyn Format) -> Result<(), Finding> {
        let program = self
            .codec
            .ingestion
            .as_ref()
            .ok_or_else(|| undeclared("ON INGESTION", "run its other direction with --emit"))?;
        let engine = Codec::ingesting(Some(&self.codec.name), &program.text, self.schema.take());
        self.push(program, Mode::Split, boxed(engine), self.request.batch);
        self.pipeline.input_format = Some(format);
        Ok(())
    }

    fn protobuf(&mut self, messages: &MessageNames) -> Result<(), Finding> {
        match (self.request.proto.is_empty(), self.request.is_checking()) {
            (true, true) => {
                return Err(Finding::note("without --proto FILE, this PROTOBUF codec's messages are not checked"));
            }
            (true, false) => return Err(Finding::invalid("a PROTOBUF codec needs its resource: add --proto FILE")),
            _ => {}
        }
        let types = MessageTypes::find(messages, self.request)?;
        let usual_batch = if self.codec.batch.is_none() { types.batch_program()? } else { None };
        let MessageTypes { message, batch } = types;
        if self.request.is_checking() {
            return Ok(());
        } else if !self.request.emit {
            self.pipeline.message_type = Some(messages.message.clone());
            // The reader gives the standard JSON mapping, and so may a test's input. Nervix's differs from it.
            let engine = native(move |payload| protobuf::decode(&message, &message.encode(&payload)?));
            self.push(&self.implied("."), Mode::Transform, engine, None);
            return self.ingest(format::PROTOBUF);
        }
        let batch =
            self.request.batch.map(|_| batch.ok_or_else(|| undeclared("BATCH MESSAGE", "leave out --batch and -s")));
        let batch = batch.transpose()?;
        self.pipeline.message_type = Some(batch.as_ref().unwrap_or(&message).descriptor.full_name().into());
        self.emit(format::PROTOBUF, usual_batch.as_deref())?;
        // The elements that a batch program is given need not be messages yet, so they are not checked.
        let each = Some(message).filter(|_| batch.is_none() || usual_batch.is_some());
        for (stage, message_type) in self.pipeline.stages.iter_mut().zip([each, batch]) {
            stage.validator = message_type.map(|message_type| Box::new(Fits(message_type)) as _);
        }
        Ok(())
    }

    fn emit(&mut self, format: &'static dyn Format, usual_batch: Option<&str>) -> Result<(), Finding> {
        let (CodecStatement { name, emitting, .. }, Request { batch, has_output_format, .. }) =
            (self.codec, self.request);
        let program = emitting.as_ref().ok_or_else(|| undeclared("ON EMITTING", "leave out --emit"))?;
        // jaq's writer makes the payload, unless that is binary or the user chose a format. Then our own writers do.
        let payload = Some(format).filter(|&format| !format.is_binary() && !has_output_format);
        let engine = Codec::emitting(
            name,
            "ON EMITTING",
            &program.text,
            self.schema.take(),
            payload.filter(|_| batch.is_none()),
        );
        self.push(program, Mode::Transform, boxed(engine), None);
        if batch.is_some() {
            let usual = match format.name() {
                "toml" => "{batch: .}",
                "xml" => r#"{t: "batch", c: .}"#,
                _ => usual_batch.unwrap_or("."),
            };
            let program = self.codec.batch.clone().unwrap_or(self.implied(usual));
            let engine = Codec::emitting(name, "ON EMITTING BATCH", &program.text, None, payload);
            self.push(&program, Mode::Transform, boxed(engine), *batch);
        }
        let as_written = Encoding { raw: true, terminator: None, ..Encoding::default() };
        let encoding = if payload.is_some() { as_written } else { Encoding { format, ..Encoding::default() } };
        self.pipeline.encoding = (!has_output_format).then_some(encoding);
        Ok(())
    }
}
