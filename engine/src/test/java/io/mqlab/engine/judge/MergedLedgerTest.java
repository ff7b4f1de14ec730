package io.mqlab.engine.judge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import io.mqlab.api.BadInputException;
import io.mqlab.api.broker.Partition;
import io.mqlab.api.broker.SendError;
import io.mqlab.api.scenario.Mode;
import io.mqlab.engine.record.Evidence;
import io.mqlab.engine.record.RecordReader;
import io.mqlab.engine.record.RecordedRun;
import io.mqlab.engine.record.Recorder;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.engine.record.Shard;
import io.mqlab.engine.record.ledger.Digest;
import io.mqlab.engine.record.ledger.Ledger;
import io.mqlab.engine.record.ledger.ReadMessages;
import io.mqlab.engine.run.Merge;
import io.mqlab.result.run.MessageCounts;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.ResolvedScenario;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

class MergedLedgerTest {
  private static final SendError REFUSED = new SendError(SendError.Kind.REFUSED, "refused", "");
  private static final SendError TIMED_OUT =
      new SendError(SendError.Kind.INDETERMINATE, "late", "");
  private static final Evidence DRAINED = TestRecords.evidence(true, false, Map.of(), false);
  private static final Recorder.Reader READER = new Recorder.Reader(0, 0);

  /** Partitions have one reading shard each, but repeats and strays go to any. */
  @Property(tries = 60, seed = "8")
  void theSumOfSplitLedgersIsTheSingleLedger(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Path root = Files.createTempDirectory("ledgers");
    try {
      int producers = 1 + random.nextInt(5);
      int groups = random.nextInt(3);
      Split split = new Split(root, load(producers, groups), 2 + random.nextInt(3));
      RunFolder whole = folder(root, "single");
      Ledger single = new Ledger(RunPlan.of(split.resolved), Shard.ONLY, false, whole);
      long[] offsets = new long[3];
      long[] sequences = new long[producers];
      double lossy = random.nextBoolean() ? 0.02 : 0;
      for (int left = random.nextInt(1500); left > 0; left--) {
        int producer = random.nextInt(producers);
        long sequence = sequences[producer]++;
        int partition = random.nextInt(offsets.length);
        Recorder.Place place = new Recorder.Place(0, partition, offsets[partition]++);
        int fate = random.nextInt(50);
        for (Recorder sender : List.of(single, split.of(producer))) {
          sender.attempted(producer, sequence);
          if (fate < 2) {
            sender.unacknowledged(producer, sequence, 1, fate == 0 ? REFUSED : TIMED_OUT);
          } else {
            sender.acknowledged(producer, sequence, 1, place, null, 0);
          }
        }
        for (int group = 0; group < groups; group++) {
          Recorder.Reader reader = new Recorder.Reader(group, 0);
          int deliveries =
              random.nextDouble() < (fate < 2 ? 0.8 : lossy) ? 0 : random.nextInt(30) == 0 ? 3 : 1;
          for (int delivery = 0; delivery < deliveries; delivery++) {
            single.delivered(reader, producer, sequence, place);
            split
                .of(delivery == 0 ? partition + group : random.nextInt(4))
                .delivered(reader, producer, sequence, place);
          }
          if (deliveries == 0 && random.nextInt(4) == 0) {
            List.of(single, split.of(0))
                .forEach(it -> it.removed(reader.group(), producer, sequence));
          }
        }
        if (random.nextDouble() >= lossy) {
          List.of(single, split.of(0)).forEach(it -> it.inLog(producer, sequence, place));
        }
      }
      if (groups > 0 && random.nextBoolean()) {
        for (Recorder reader : List.of(single, split.of(random.nextInt(4)))) {
          reader.delivered(READER, 0, sequences[0] + 7, new Recorder.Place(0, 0, -1));
          reader.corrupted(READER);
        }
      }
      Evidence evidence =
          TestRecords.evidence(
              random.nextInt(4) > 0,
              random.nextBoolean(),
              random.nextBoolean() ? Map.of() : Map.of(new Partition(0, 1), offsets[1] / 2),
              random.nextInt(8) == 0);

      MessageAccount merged = account(split.merge(evidence, any -> true));
      TestRecords.finish(single, split.resolved, Shard.ONLY, evidence, whole);
      MessageAccount expected = account(RecordReader.read(whole));
      assertThat(merged.counts()).isEqualTo(expected.counts());
      assertThat(merged.lostStillInLog()).isEqualTo(expected.lostStillInLog());
      assertThat(exported(folder(root, "merged"))).isEqualTo(exported(whole));
    } finally {
      FileUtils.deleteDirectory(root.toFile());
    }
  }

  @Test
  void aMessageThatNoShardGotIsLostOnlyAfterAWholeDrain(@TempDir Path root) {
    Split split = sent(root, 3);
    split.of(1).delivered(READER, 0, 0, at(0));
    split.of(1).delivered(READER, 0, 2, at(2));

    assertThat(account(split.merge(DRAINED, any -> true)).counts().lost()).isEqualTo(1);
    MessageCounts unfinished = account(split.merge(Evidence.of(false), any -> true)).counts();
    assertThat(unfinished.lost()).isNull();
    assertThat(unfinished.unread()).isEqualTo(1);
  }

  @Test
  void theMessagesOfAMissingShardAreNotUnexpected(@TempDir Path root) {
    Split split = sent(root, 1);
    split.of(1).delivered(READER, 0, 0, at(0));

    MessageCounts counts = account(split.merge(DRAINED, shard -> shard == 1)).counts();

    assertThat(counts.received()).isEqualTo(1);
    assertThat(counts.unexpected()).isZero();
  }

  @Test
  void whatTheTakeoverBringsAgainIsNoDuplicateButStillCountsAsDelivered(@TempDir Path root) {
    Split split = sent(root, 2);
    split.of(1).delivered(READER, 0, 0, at(0));
    split.of(0).endStrictCounting(false);
    split.of(0).delivered(READER, 0, 0, at(0));
    split.of(0).delivered(READER, 0, 1, at(1));

    RecordedRun merged = split.merge(DRAINED, any -> true);

    MessageCounts counts = account(merged).counts();
    assertThat(List.of(counts.received(), counts.lost(), counts.duplicated()))
        .containsExactly(2L, 0L, 0L);
    assertThat(group(merged).repeats()).isEqualTo(1);
    assertThat(group(merged).late()).as("only the second came first in the takeover").isEqualTo(1);
    assertThat(group(merged).split()).isFalse();
  }

  @Test
  void aDuplicateDoesNotMakeUpForALossInTheDigests(@TempDir Path root) {
    Split split = sent(root, 2);
    split.of(0).delivered(READER, 0, 0, at(0));
    split.of(1).delivered(READER, 0, 0, at(0));

    Digest delivered = split.of(0).deliveredSoFar().plus(split.of(1).deliveredSoFar());

    Digest wanted = split.of(0).acknowledgedSoFar().inEachOf(1);
    assertThat(delivered.count()).isEqualTo(wanted.count());
    assertThat(delivered).isNotEqualTo(wanted);
    assertThat(group(split.merge(DRAINED, any -> true)).split()).isTrue();
  }

  @Test
  void aLedgerThatIsCutShortIsRefused(@TempDir Path root) throws IOException {
    Split split = sent(root, 2);
    split.merge(DRAINED, any -> true);
    RunFolder shard = folder(root, "0");
    byte[] whole = Files.readAllBytes(shard.shardLedger());
    Files.write(shard.shardLedger(), Arrays.copyOf(whole, whole.length - 3));

    assertThatThrownBy(() -> RecordReader.read(shard))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("shard-ledger.gz");
  }

  /** Two shards, of which the first has sent so many. */
  private static Split sent(Path root, int messages) {
    Split split = new Split(root, load(1, 1), 2);
    split.of(0).attempted(0, messages - 1);
    split.of(0).acknowledged(0, 0, messages, at(0), null, 0);
    return split;
  }

  private static Recorder.Place at(long offset) {
    return new Recorder.Place(0, 0, offset);
  }

  private static ResolvedScenario load(int producers, int groups) {
    return TestRecords.resolve(
        Mode.BENCH,
        "producers=%d consumers=%d groups=%d"
            .formatted(producers, groups == 0 ? 0 : 4, Math.max(1, groups)));
  }

  /** Its {@code ledger.json}, with each set written out, since one set has several encodings. */
  private static String exported(RunFolder folder) throws IOException {
    return Pattern.compile("\"(A[\\w+/=]+)\"")
        .matcher(Files.readString(folder.ledger()))
        .replaceAll(
            encoded -> {
              Roaring64NavigableMap set = new Roaring64NavigableMap();
              byte[] bytes = Base64.getDecoder().decode(encoded.group(1));
              assertDoesNotThrow(
                  () ->
                      set.deserializePortable(
                          new DataInputStream(new ByteArrayInputStream(bytes))));
              return Arrays.toString(set.toArray());
            });
  }

  private static MessageAccount account(RecordedRun run) {
    return MessageAccount.of(run, CheckOptions.USUAL);
  }

  private static ReadMessages group(RecordedRun run) {
    return run.ledger().groups().get(0);
  }

  private static RunFolder folder(Path root, String name) {
    root.resolve(name).toFile().mkdirs();
    return new RunFolder(root.resolve(name));
  }

  private static final class Split {
    final ResolvedScenario resolved;
    private final Path root;
    private final List<Ledger> shards;

    Split(Path root, ResolvedScenario resolved, int count) {
      this.root = root;
      this.resolved = resolved;
      this.shards =
          IntStream.range(0, count)
              .mapToObj(
                  it -> new Ledger(RunPlan.of(resolved), new Shard(it, count), true, folderOf(it)))
              .toList();
    }

    Ledger of(int client) {
      return shards.get(client % shards.size());
    }

    RecordedRun merge(Evidence leads, IntPredicate present) {
      List<RunFolder> given = new ArrayList<>();
      for (int index = shards.size() - 1; index >= 0; index--) {
        Evidence evidence = index == 0 ? leads : Evidence.of(true);
        TestRecords.finish(
            of(index), resolved, new Shard(index, shards.size()), evidence, folderOf(index));
        if (present.test(index)) {
          given.add(folderOf(index));
        }
      }
      FileUtils.deleteQuietly(root.resolve("merged").toFile());
      RunFolder merged = folder(root, "merged");
      new Merge(given).writeTo(merged, Map.of());
      return RecordReader.read(merged);
    }

    private RunFolder folderOf(int index) {
      return folder(root, Integer.toString(index));
    }
  }
}
