package io.mqlab.engine.workload.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.BatchContents;
import io.mqlab.api.broker.Deliveries;
import io.mqlab.api.broker.Envelope;
import io.mqlab.api.scenario.Mode;
import io.mqlab.api.scenario.Timeouts;
import io.mqlab.check.Guarantee;
import io.mqlab.engine.record.Evidence;
import io.mqlab.engine.record.Recorder;
import io.mqlab.engine.record.RunPlan;
import io.mqlab.engine.record.Shard;
import io.mqlab.engine.record.ledger.Ledger;
import io.mqlab.store.run.RunFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeliveryReaderTest {
  private static final long RUN = 77;
  private static final Recorder.Reader READER = new Recorder.Reader(0, 0);
  private static final RunPlan PLAN =
      new RunPlan(
          Mode.BENCH,
          "",
          "",
          Timeouts.STOCK,
          0,
          "queue",
          Guarantee.AT_LEAST_ONCE,
          List.of(),
          2,
          1,
          1,
          null,
          null,
          null,
          0,
          1,
          false,
          null,
          List.of(),
          0,
          false,
          null);
  @TempDir Path folder;

  @Test
  void inPlaceAndInRunsItRecordsWhatOneByOneWould() throws IOException {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      Ledger together = ledger();
      Ledger singly = ledger();
      DeliveryReader reader = new DeliveryReader(RUN, together, 2, 1);
      long[] next = {16_000, 0};
      long offset = 0;
      for (int batch = 0; batch < 20; batch++) {
        ByteBuffer bytes = ByteBuffer.allocateDirect(1 << 15);
        Deliveries all = new Deliveries();
        all.begin(0, random.nextInt(2), bytes);
        int producer = random.nextInt(2);
        boolean inBody = random.nextBoolean();
        for (int left = random.nextInt(200); left > 0; left--) {
          int fate = random.nextInt(150);
          // Lost, or read again.
          next[producer] = Math.max(0, next[producer] + (fate == 0 ? 5 : fate == 1 ? -30 : 0));
          Envelope envelope =
              new Envelope(fate == 2 ? 9 : producer, next[producer]++, random.nextInt(1000));
          byte[] body = new byte[fate == 3 ? 50 : 40];
          byte[] header = inBody ? new byte[0] : envelope.headerFor(RUN, body);
          if (inBody) {
            envelope.sealInto(RUN, body);
          }
          int at = bytes.position();
          bytes.put(body).put(header);
          if (fate == 4 || fate == 5) {
            int damaged = at + random.nextInt(bytes.position() - at);
            bytes.put(damaged, (byte) ~bytes.get(damaged));
          }
          offset += fate == 6 ? 2 : 1;
          all.add(offset, at, body.length, at + body.length, inBody ? -1 : header.length);
        }
        List<Long> expected = new ArrayList<>();
        all.copyTo(
            (topic, partition, at, body, header) -> {
              if (Envelope.belongsTo(RUN, body, header)) {
                Envelope it = Envelope.open(body, header);
                if (it == null) {
                  singly.corrupted(READER);
                } else if (singly.delivered(
                    READER,
                    it.producer(),
                    it.sequence(),
                    new Recorder.Place(topic, partition, at))) {
                  expected.add(it.scheduledMicros() * 1000);
                }
              }
            });

        BatchContents first = reader.firstDeliveries(READER, all);

        assertThat(IntStream.range(0, first.messages()).mapToObj(first::dueNanos))
            .as("seed %s", seed)
            .isEqualTo(expected);
      }
      assertThat(saved(together)).as("seed %s", seed).isEqualTo(saved(singly));
    }
  }

  private Ledger ledger() {
    Ledger ledger = new Ledger(PLAN, Shard.ONLY, false, new RunFolder(folder));
    ledger.attempted(0, 17_000);
    ledger.attempted(1, 17_000);
    return ledger;
  }

  private byte[] saved(Ledger ledger) throws IOException {
    ledger.finish(Evidence.of(true));
    return Files.readAllBytes(new RunFolder(folder).shardLedger());
  }
}
