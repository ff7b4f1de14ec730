package io.mqlab.kafka.transactions;

import io.mqlab.api.Clock;
import io.mqlab.api.Deadline;
import io.mqlab.api.workload.Completion;
import io.mqlab.check.Keyword;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads all that was committed, and the inputs that still wait. It fails unless that is certain.
 */
record FinalRead(Pipeline pipeline) {
  private static final Duration STEP_TIME = Duration.ofSeconds(20);

  Completion perform() {
    Optional<Pipeline.Ends> ends = pipeline.seal(Clock.SYSTEM.after(STEP_TIME));
    if (ends.isEmpty()) {
      return Completion.fail("the open transactions could not be ended, or a marker not written");
    }
    Map<String, Object> settings = pipeline.clients().lastReader();
    // This read is the truth against which the user's setting is judged.
    settings.put("isolation.level", "read_committed");
    KafkaConsumer<byte[], byte[]> reader = new KafkaConsumer<>(settings);
    try {
      return read(reader, ends.get());
    } catch (KafkaException e) {
      return Completion.fail(PipelineClient.nameOf(e));
    } finally {
      reader.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  private Completion read(KafkaConsumer<byte[], byte[]> reader, Pipeline.Ends ends) {
    Map<TopicPartition, Long> unfinished = new HashMap<>(ends.markers());
    Set<TopicPartition> inputs = Set.copyOf(pipeline.inputs());
    List<List<Long>> outputs = new ArrayList<>();
    List<Long> unconsumed = new ArrayList<>();
    reader.assign(ends.markers().keySet());
    Deadline stall = Clock.SYSTEM.after(STEP_TIME);
    while (!unfinished.isEmpty()) {
      if (stall.passed()) {
        return Completion.fail(
            "a partition could not be read to its end, as when a transaction hangs");
      }
      for (ConsumerRecord<byte[], byte[]> record : reader.poll(Duration.ofMillis(100))) {
        stall = Clock.SYSTEM.after(STEP_TIME);
        TopicPartition from = new TopicPartition(record.topic(), record.partition());
        if (!inputs.contains(from)) {
          NumberRecords.in(record).ifPresent(outputs::add);
        } else if (record.offset() >= ends.consumed().getOrDefault(from, 0L)) {
          NumberRecords.in(record).ifPresent(unconsumed::addAll);
        }
        unfinished.remove(from, record.offset());
      }
    }
    if (!pipeline.intact(Clock.SYSTEM.after(STEP_TIME))) {
      return Completion.fail("retention may have removed records");
    }
    return Completion.ok(
        new TreeMap<>(
            Map.of(new Keyword("outputs"), outputs, new Keyword("unconsumed"), unconsumed)));
  }
}
