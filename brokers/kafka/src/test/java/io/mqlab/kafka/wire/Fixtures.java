package io.mqlab.kafka.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.broker.BatchProducer;
import io.mqlab.api.broker.Envelope;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Utils;

/** Settings and messages for the wire client, and Kafka's own reading of what it encodes. */
final class Fixtures {
  static final long RUN_ID = 0x1122334455667788L;
  static final int PRODUCER = 3;
  static final String HEADER = "mqlab";

  private Fixtures() {}

  static Map<String, Object> properties(String... assignments) {
    Map<String, Object> properties = new HashMap<>();
    properties.put("bootstrap.servers", "localhost:9092");
    properties.put("client.id", "test");
    properties.put("key.serializer", ByteArraySerializer.class.getName());
    properties.put("value.serializer", ByteArraySerializer.class.getName());
    for (String assignment : assignments) {
      String[] parts = assignment.split("=", 2);
      properties.put(parts[0], parts[1]);
    }
    return properties;
  }

  static WireSettings settings(String... assignments) {
    return WireSettings.of(new ProducerConfig(properties(assignments)));
  }

  /** So many producers that each makes its batches only as it needs them. */
  static SendLoop.Job job(Map<String, String> topicSettings) {
    return new SendLoop.Job(100, HEADER, List.of(), topicSettings);
  }

  static RecordBatch parse(BatchBuffer batch) {
    RecordBatch parsed = MemoryRecords.readableRecords(batch.withPrefix(0)).firstBatch();
    parsed.ensureValid();
    return parsed;
  }

  /** Null if the record is corrupted. */
  static Envelope envelopeOf(Record record) {
    byte[] header = record.headers().length == 0 ? null : record.headers()[0].value();
    byte[] body = Utils.toArray(record.value());
    return Envelope.belongsTo(RUN_ID, body, header) ? Envelope.open(body, header) : null;
  }

  static final class Noise implements BatchProducer.Messages {
    private final Random random = new Random(1);
    private final int size;
    private final int keys;
    private final int topics;

    Noise(int size, int keys, int topics) {
      this.size = size;
      this.keys = keys;
      this.topics = topics;
    }

    @Override
    public long runId() {
      return RUN_ID;
    }

    @Override
    public int producer() {
      return PRODUCER;
    }

    @Override
    public boolean oneTopic() {
      return topics == 1;
    }

    @Override
    public int topicOf(long sequence) {
      return (int) (sequence % topics);
    }

    @Override
    public byte[] nextKey() {
      return keys == 0 ? null : Integer.toString(random.nextInt(keys)).getBytes(UTF_8);
    }

    @Override
    public byte[] nextBody() {
      byte[] body = new byte[size];
      random.nextBytes(body);
      return body;
    }

    @Override
    public int longestKey() {
      return keys == 0 ? 0 : Integer.toString(keys - 1).length();
    }

    @Override
    public int longestBody() {
      return size;
    }

    @Override
    public boolean holdEnvelope() {
      return size >= Envelope.BYTES;
    }

    @Override
    public boolean interchangeable() {
      return keys == 0;
    }
  }
}
