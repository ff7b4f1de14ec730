package io.mqlab.cli.kafkatools;

import static io.mqlab.cli.command.Flags.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.BadInputException;
import io.mqlab.api.Names;
import io.mqlab.api.Words;
import io.mqlab.api.scenario.Payload;
import io.mqlab.engine.workload.queue.Payloads;
import io.mqlab.store.UserFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Scanner;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The producer's flags that say what its records hold. */
final class ProducerRecords {
  static final int LARGEST_RECORD_BYTES = 256 << 20;

  private enum Keys {
    NONE,
    RANGE,
    RANDOM
  }

  @Option(
      names = "--record-size",
      paramLabel = "BYTES",
      description = "Send so many random capital letters in each record.")
  private @Nullable Integer size;

  @Option(
      names = "--payload-file",
      paramLabel = "FILE",
      description = "Send lines of this file, picked at random and unaltered.")
  private @Nullable Path file;

  @Option(
      names = {"--payload-delimiter", "--payload-delimeter"},
      paramLabel = "REGEX",
      description = "What separates the payloads in that file, if they are not its lines.")
  private @Nullable String delimiter;

  @Option(names = "--payload-monotonic", description = "Send each record's number, as text.")
  private boolean monotonic;

  @Option(
      names = "--key-distribution",
      paramLabel = "KIND",
      description = "none (the default), range for keys in turn, or random.")
  private String distribution = "none";

  @Option(
      names = "--record-key-range",
      paramLabel = "N",
      description = "Keys are the numbers from 0 to N-1, as text.")
  private @Nullable Integer keyRange;

  @Option(
      names = "--random-seed",
      paramLabel = "N",
      description = "The seed of random payloads and keys. Default: 0.")
  private long seed;

  PlainSender.Messages messages(ToolOutput output) {
    Keys keys = Names.parse(Keys.class, "key distribution", distribution);
    require(
        (keys == Keys.NONE) == (keyRange == null),
        "--record-key-range and a --key-distribution of range or random go together.");
    int range = keyRange == null ? 1 : keyRange;
    require(range > 0, "--record-key-range must be above 0.");
    SplittableRandom random = new SplittableRandom(seed);
    LongFunction<byte[]> bodies = bodies(random, output);
    return new PlainSender.Messages() {
      @Override
      public byte[] body(long number) {
        return bodies.apply(number);
      }

      @Override
      public byte @Nullable [] key(long number) {
        return keys == Keys.NONE
            ? null
            : text(keys == Keys.RANGE ? number % range : random.nextInt(range));
      }
    };
  }

  private LongFunction<byte[]> bodies(SplittableRandom random, ToolOutput output) {
    require(
        Stream.of(size != null, file != null, monotonic).filter(given -> given).count() == 1,
        "give exactly one of --record-size, --payload-file and --payload-monotonic.");
    if (size != null) {
      require(
          size > 0 && size <= LARGEST_RECORD_BYTES,
          "--record-size must be from 1 byte to " + Words.bytes(LARGEST_RECORD_BYTES) + ".");
      RandomLetters letters = new RandomLetters(size, random);
      return number -> letters.get();
    }
    if (file != null) {
      List<byte[]> payloads = payloads(file);
      output.line("Reading payloads from: " + file.toAbsolutePath());
      output.line("Number of records read: " + payloads.size());
      return number -> payloads.get(random.nextInt(payloads.size()));
    }
    return ProducerRecords::text;
  }

  /**
   * The file's lines, as bench reads them; or, as in Kafka, whatever a regular expression
   * separates.
   */
  private List<byte[]> payloads(Path file) {
    if (delimiter == null) {
      return ((Payloads.Lines) Payloads.of(new Payload.Lines(file), 0)).lines();
    }
    try (Scanner text = new Scanner(UserFiles.text(file, LARGEST_RECORD_BYTES))) {
      List<byte[]> bodies =
          text.useDelimiter(Pattern.compile(delimiter))
              .tokens()
              .map(body -> body.getBytes(UTF_8))
              .toList();
      require(!bodies.isEmpty(), file + " has nothing to send.");
      return bodies;
    } catch (PatternSyntaxException e) {
      throw new BadInputException(
          "--payload-delimiter is not a regular expression: " + e.getDescription() + ".", e);
    }
  }

  private static byte[] text(long number) {
    return Long.toString(number).getBytes(UTF_8);
  }
}
