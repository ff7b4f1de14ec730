package io.mqlab.kafka.transactions;

import io.mqlab.api.workload.Completion;
import io.mqlab.check.Keyword;
import io.mqlab.check.Op;
import io.mqlab.check.transaction.OutputRecord;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.client.Closing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Consumes, transforms and produces, until it crashes or meets an error. It is a member of the
 * run's group, and its successor takes over its transactional id, which fences it.
 */
final class Transformer {
  private static final Duration POLL_TIME = Duration.ofMillis(100);
  private static final Duration LEAVING_TIME = Duration.ofMillis(500);
  private static final int OUTPUTS_PER_INPUT = 2;
  private static final Keyword INPUTS = new Keyword("inputs");
  private static final Keyword PARTITIONS = new Keyword("partitions");

  private final String input;
  private final List<TopicPartition> outputs;
  private final KafkaProducer<byte[], byte[]> producer;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private boolean started;
  private boolean finished;

  Transformer(Pipeline pipeline, int number) {
    this.input = pipeline.inputs().get(0).topic();
    this.outputs = pipeline.outputs();
    Map<String, Object> writing = pipeline.clients().producer();
    writing.put("transactional.id", pipeline.clients().transactionalId(number));

    this.producer = ClientErrors.construct(() -> new KafkaProducer<>(writing));
    this.consumer =
        ClientErrors.construct(() -> new KafkaConsumer<>(pipeline.clients().consumer(0)));
  }

  /** Whether it must be closed and replaced. */
  boolean finished() {
    return finished;
  }

  Completion transact(Map<?, ?> plan) throws InterruptedException {
    Map<Object, Object> result = new LinkedHashMap<>(plan);
    Object end = plan.get(TransactionGenerator.END);
    boolean committing = false;
    try {
      if (!started) {
        // This settles the predecessor's last transaction, whose offsets the group waits for.
        producer.initTransactions();
        consumer.subscribe(List.of(input));
        started = true;
      }
      ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL_TIME);
      List<Long> inputs = new ArrayList<>();
      records.forEach(record -> NumberRecords.in(record).ifPresent(inputs::addAll));
      result.put(INPUTS, inputs);
      if (inputs.isEmpty()) {
        return new Completion(Op.Type.FAIL, result, null);
      }
      producer.beginTransaction();
      List<Future<RecordMetadata>> sends =
          write((Long) Objects.requireNonNull(plan.get(TransactionGenerator.ID)), inputs);
      try {
        producer.sendOffsetsToTransaction(nextOffsets(records), consumer.groupMetadata());
      } catch (CommitFailedException rebalanced) {
        abort(records);
        return new Completion(Op.Type.FAIL, result, PipelineClient.nameOf(rebalanced));
      }
      if (TransactionGenerator.COMMIT.equals(end)) {
        committing = true;
        producer.commitTransaction();
        result.put(PARTITIONS, partitionsOf(sends));
        return Completion.ok(result);
      }
      // Unsent records would simply be dropped, and leave nothing for a reader to get wrong.
      producer.flush();
      result.put(PARTITIONS, partitionsOf(sends));
      if (TransactionGenerator.ABORT.equals(end)) {
        abort(records);
      } else {
        finished = true;
      }
      return new Completion(Op.Type.FAIL, result, null);
    } catch (KafkaException | IllegalStateException e) {
      finished = true;
      // Only a request to commit can commit. Once one may have left, no error rules that out.
      return new Completion(
          committing ? Op.Type.INFO : Op.Type.FAIL, result, PipelineClient.nameOf(e));
    }
  }

  /** The consumer does not go back by itself. A partition that it has lost starts at its commit. */
  private void abort(ConsumerRecords<byte[], byte[]> records) {
    producer.abortTransaction();
    records.partitions().stream()
        .filter(consumer.assignment()::contains)
        .forEach(it -> consumer.seek(it, records.records(it).get(0).offset()));
  }

  /** The library tells this itself only from 4.0 on. */
  private static Map<TopicPartition, OffsetAndMetadata> nextOffsets(
      ConsumerRecords<byte[], byte[]> records) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    records.forEach(
        it ->
            offsets.put(
                new TopicPartition(it.topic(), it.partition()),
                new OffsetAndMetadata(it.offset() + 1, it.leaderEpoch(), "")));
    return offsets;
  }

  /** Where the finished sends went, or nothing unless all of them reached the log. */
  private static List<Long> partitionsOf(List<Future<RecordMetadata>> sends)
      throws InterruptedException {
    List<Long> partitions = new ArrayList<>();
    try {
      for (Future<RecordMetadata> sent : sends) {
        partitions.add((long) sent.get().partition());
      }
      return partitions;
    } catch (ExecutionException e) {
      return List.of();
    }
  }

  private List<Future<RecordMetadata>> write(long transaction, List<Long> inputs) {
    List<Future<RecordMetadata>> sends = new ArrayList<>();
    int count = OUTPUTS_PER_INPUT * inputs.size();
    for (int index = 0; index < count; index++) {
      OutputRecord output =
          new OutputRecord(transaction, index, count, inputs.get(index / OUTPUTS_PER_INPUT));
      TopicPartition to = outputs.get((int) ((transaction + index) % outputs.size()));
      // A send that fails makes the commit fail.
      sends.add(producer.send(NumberRecords.record(to, output.toValue())));
    }
    return sends;
  }

  /**
   * With no time to do so, the producer does not abort what is open. The consumer leaves its group,
   * or every crash would stop the others for a session time-out.
   */
  void close() {
    try {
      producer.close(Duration.ZERO);
    } finally {
      leave();
    }
  }

  private void leave() {
    try {
      Closing.close(consumer, LEAVING_TIME);
    } catch (KafkaException unheard) {
      // Its session will time out.
    }
  }
}
