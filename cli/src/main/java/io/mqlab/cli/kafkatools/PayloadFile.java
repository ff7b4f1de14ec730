package io.mqlab.cli.kafkatools;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Payload;
import io.mqlab.engine.workload.queue.Payloads;
import io.mqlab.store.UserFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Scanner;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The bodies in a {@code --payload-file}. */
final class PayloadFile {
  private static final int LARGEST_BYTES = 256 << 20;

  private PayloadFile() {}

  /** Its lines, as bench reads them; or, as in Kafka, whatever a regular expression separates. */
  static List<byte[]> read(Path file, @Nullable String delimiter) {
    if (delimiter == null) {
      return ((Payloads.Lines) Payloads.of(new Payload.Lines(file), 0)).lines();
    }
    try (Scanner text = new Scanner(UserFiles.text(file, LARGEST_BYTES))) {
      List<byte[]> bodies =
          text.useDelimiter(Pattern.compile(delimiter))
              .tokens()
              .map(body -> body.getBytes(UTF_8))
              .toList();
      ToolCommand.require(!bodies.isEmpty(), file + " has nothing to send.");
      return bodies;
    } catch (PatternSyntaxException e) {
      throw new BadInputException(
          "--payload-delimiter is not a regular expression: " + e.getDescription() + ".", e);
    }
  }
}
