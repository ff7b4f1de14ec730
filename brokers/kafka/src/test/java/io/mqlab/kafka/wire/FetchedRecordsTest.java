package io.mqlab.kafka.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.mqlab.kafka.client.Messages;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.errors.CorruptRecordException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ResponseHeaderData;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.EndTransactionMarker;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MemoryRecordsBuilder;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;

/** The wire consumer's reading, beside Kafka's own, of whole, cut and damaged responses. */
class FetchedRecordsTest {
  private static final TopicPartition PARTITION = new TopicPartition("t", 2);
  private static final List<String> CODECS =
      List.of("none", "none", "gzip", "snappy", "lz4", "zstd");

  private final FetchedRecords reader = new FetchedRecords("run");
  private final List<String> read = new ArrayList<>();

  @Test
  void itReadsWhatKafkaReadsFromAnyOffsetAndAnyCut() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      ByteBuffer log = log(random);
      if (random.nextBoolean()) {
        log.limit(random.nextInt(log.limit()));
      }
      long from = random.nextInt(30);
      LogPosition position = read(log, from);
      assertThat(read).as("seed %s", seed).isEqualTo(byKafka(log, from));
      long end = from;
      for (RecordBatch batch : MemoryRecords.readableRecords(log.duplicate()).batches()) {
        end = Math.max(end, batch.nextOffset());
      }
      assertThat(position.offset).isEqualTo(end);
    }
  }

  @Test
  void damageIsRefusedOrLeavesEveryBodyAsItWas() {
    int refused = 0;
    for (int seed = 0; seed < 2000; seed++) {
      Random random = new Random(seed);
      ByteBuffer log = log(random);
      // No checksum covers a batch's offset.
      List<String> bodies = byKafka(log, 0).stream().map(it -> it.split(" ", 2)[1]).toList();
      int at = random.nextInt(log.limit());
      log.put(at, (byte) (log.get(at) ^ (1 << random.nextInt(8))));
      try {
        read(log, 0);
      } catch (CorruptRecordException e) {
        refused++;
      }
      assertThat(read.stream().map(it -> it.split(" ", 2)[1]))
          .as("seed %s", seed)
          .isSubsetOf(bodies);
    }
    assertThat(refused).isGreaterThan(1500);
  }

  @Test
  void aMalformedBatchWithAGoodChecksumIsRefusedAndNothingElseIsThrown() {
    int refused = 0;
    for (int seed = 0; seed < 2000; seed++) {
      Random random = new Random(seed);
      ByteBuffer batch = batch(random, 0, "none");
      for (int times = 0; times < 3; times++) {
        batch.put(57 + random.nextInt(Math.min(40, batch.limit() - 57)), (byte) random.nextInt());
      }
      CRC32C crc = new CRC32C();
      crc.update(batch.duplicate().position(21));
      try {
        read(batch.putInt(17, (int) crc.getValue()), 0);
      } catch (CorruptRecordException e) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(1000);
  }

  @Test
  void onlyThisRunsMarkerEndsTheLog() {
    for (String run : List.of("run", "nur")) {
      MemoryRecords marker =
          MemoryRecords.withRecords(
              Compression.NONE,
              new SimpleRecord(
                  0, null, new byte[0], Messages.marker(PARTITION, run).headers().toArray()));
      assertThat(
              reader.read(
                  marker.buffer(),
                  new LogPosition(0, PARTITION, 0),
                  (topic, partition, offset, body, header) -> {}))
          .isEqualTo(run.equals("run"));
    }
  }

  @Test
  void aCutOrDamagedResponseEndsOnlyTheConnection() throws IOException {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      FetchResponseData data =
          new FetchResponseData()
              .setResponses(
                  List.of(
                      new FetchResponseData.FetchableTopicResponse()
                          .setTopic("t")
                          .setPartitions(
                              List.of(
                                  new FetchResponseData.PartitionData()
                                      .setRecords(
                                          MemoryRecords.readableRecords(
                                              batch(random, 0, "none")))))));
      ByteBuffer whole =
          RequestUtils.serialize(
              new ResponseHeaderData().setCorrelationId(7), (short) 1, data, FetchFormat.VERSION);
      assertThat(FetchFormat.read(whole.duplicate(), 7)).isEqualTo(data);
      assertThatThrownBy(() -> FetchFormat.read(whole.duplicate(), 8))
          .isInstanceOf(IOException.class);
      assertThatThrownBy(
              () -> FetchFormat.read(whole.duplicate().limit(random.nextInt(whole.limit())), 7))
          .isInstanceOf(IOException.class);
      whole.put(random.nextInt(60), (byte) random.nextInt());
      Throwable thrown = catchThrowable(() -> FetchFormat.read(whole, 7));
      assertThat(thrown == null || thrown instanceof IOException)
          .as("seed %s: %s", seed, thrown)
          .isTrue();
    }
  }

  @Test
  void responsesAreCutFromTheStreamHoweverItArrives() throws IOException {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      List<ByteBuffer> sent =
          Stream.generate(
                  () -> ByteBuffer.wrap(bytes(random, random.nextInt(1 << random.nextInt(15)))))
              .limit(20)
              .toList();
      ByteBuffer stream = ByteBuffer.allocate(1 << 19);
      sent.forEach(it -> stream.putInt(it.limit()).put(it.duplicate()));
      ResponseReader responses =
          new ResponseReader(trickling(stream.flip(), random), new ResponseBuffers(), 1 << 20);
      for (ByteBuffer expected : sent) {
        ByteBuffer next = null;
        for (int tries = 0; next == null && tries < 10_000; tries++) {
          next = responses.next();
        }
        assertThat(next).as("seed %s", seed).isEqualTo(expected);
      }
    }
  }

  @Test
  void afterATruncationItGoesBackToWhereTheLogsPart() {
    LogPosition position = new LogPosition(0, PARTITION, 0);
    position.entered(1);
    position.offset = 10;
    position.entered(3);
    position.offset = 20;
    position.diverged(3, 15);
    assertThat(position.offset).isEqualTo(15);
    // The new leader has more of epoch 1 than the one that was read had.
    position.diverged(2, 13);
    assertThat(List.of(position.offset, (long) position.epoch())).containsExactly(10L, 1L);
  }

  private static ReadableByteChannel trickling(ByteBuffer stream, Random random) {
    return new ReadableByteChannel() {
      @Override
      public int read(ByteBuffer into) {
        int count = Math.min(random.nextInt(3000), Math.min(into.remaining(), stream.remaining()));
        into.put(stream.slice(stream.position(), count));
        stream.position(stream.position() + count);
        return count;
      }

      @Override
      public boolean isOpen() {
        return true;
      }

      @Override
      public void close() {}
    };
  }

  private LogPosition read(ByteBuffer log, long from) {
    read.clear();
    LogPosition position = new LogPosition(0, PARTITION, from);
    reader.read(
        ByteBuffer.allocateDirect(log.limit()).put(log.duplicate()).flip(),
        position,
        (topic, partition, offset, body, header) -> read.add(text(offset, body, header)));
    return position;
  }

  private static List<String> byKafka(ByteBuffer log, long from) {
    List<String> all = new ArrayList<>();
    for (RecordBatch batch : MemoryRecords.readableRecords(log.duplicate()).batches()) {
      for (Record record : batch) {
        if (!batch.isControlBatch() && record.offset() >= from) {
          byte[] header = null;
          for (Header it : record.headers()) {
            header = it.key().equals(Messages.ENVELOPE_HEADER) ? it.value() : header;
          }
          all.add(
              text(
                  record.offset(),
                  record.hasValue() ? Utils.toArray(record.value()) : new byte[0],
                  header));
        }
      }
    }
    return all;
  }

  private static String text(long offset, byte[] body, byte[] header) {
    return offset + " " + Arrays.hashCode(body) + " " + Arrays.toString(header);
  }

  private static ByteBuffer log(Random random) {
    ByteBuffer log = ByteBuffer.allocate(1 << 18);
    for (long offset = 0, left = 1L + random.nextInt(4); left > 0; left--) {
      ByteBuffer batch =
          random.nextInt(6) == 0
              ? MemoryRecords.withEndTransactionMarker(
                      offset,
                      0,
                      0,
                      1,
                      (short) 0,
                      new EndTransactionMarker(ControlRecordType.COMMIT, 0))
                  .buffer()
              : batch(random, offset, CODECS.get(random.nextInt(CODECS.size())));
      offset = MemoryRecords.readableRecords(batch.duplicate()).firstBatch().nextOffset();
      log.put(batch);
    }
    return log.flip();
  }

  /**
   * With nulls, gaps as compaction leaves, and now and then more records than are handed over at
   * once.
   */
  private static ByteBuffer batch(Random random, long first, String codec) {
    boolean many = random.nextInt(40) == 0;
    try (MemoryRecordsBuilder builder =
        MemoryRecords.builder(
            ByteBuffer.allocate(1024),
            Compression.of(codec).build(),
            org.apache.kafka.common.record.TimestampType.CREATE_TIME,
            first)) {
      for (long offset = first, left = many ? 1100 : 1 + random.nextInt(12);
          left > 0;
          left--, offset += 1 + random.nextInt(2)) {
        Header[] headers =
            Stream.generate(
                    () ->
                        new RecordHeader(
                            random.nextBoolean() ? "mqlab" : "mqlac", orNull(random, 9)))
                .limit(random.nextInt(3))
                .toArray(Header[]::new);
        builder.appendWithOffset(
            offset,
            random.nextLong(1L << 40),
            orNull(random, 9),
            orNull(random, many ? 5 : 300),
            headers);
      }
      return builder.build().buffer();
    }
  }

  private static byte[] orNull(Random random, int most) {
    return random.nextInt(5) == 0 ? null : bytes(random, random.nextInt(most));
  }

  private static byte[] bytes(Random random, int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }
}
