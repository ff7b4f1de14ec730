package io.mqlab.kafka.transactions;

import io.mqlab.api.Causes;
import io.mqlab.api.workload.Client;
import io.mqlab.api.workload.Completion;
import io.mqlab.api.workload.Operation;
import io.mqlab.kafka.client.ClientErrors;
import io.mqlab.kafka.client.Closing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One worker's client. It makes only those of Kafka's clients that its operations need. */
public final class PipelineClient implements Client {
  private static final Duration POLL_TIME = Duration.ofMillis(50);

  private final Pipeline pipeline;
  // Among the transformers, if it is one.
  private final int number;

  private @Nullable KafkaProducer<byte[], byte[]> sender;
  private @Nullable KafkaConsumer<byte[], byte[]> poller;
  private @Nullable Transformer transformer;

  public PipelineClient(Pipeline pipeline, int worker) {
    this.pipeline = pipeline;
    this.number = worker - TransactionWorkload.FIRST_TRANSFORMER;
  }

  @Override
  public Completion invoke(Operation operation) throws InterruptedException {
    Object value = operation.value();
    return switch (operation.f()) {
      case "send" -> send((List<?>) Objects.requireNonNull(value));
      case "transact" -> transact((Map<?, ?>) Objects.requireNonNull(value));
      case "poll" -> poll();
      default -> pipeline.finalRead();
    };
  }

  private Completion send(List<?> inputs) throws InterruptedException {
    if (sender == null) {
      sender = ClientErrors.construct(() -> new KafkaProducer<>(pipeline.clients().producer()));
    }
    List<TopicPartition> partitions = pipeline.inputs();
    List<Future<RecordMetadata>> sends = new ArrayList<>();
    try {
      for (Object input : inputs) {
        long value = (Long) input;
        TopicPartition to = partitions.get((int) (value % partitions.size()));
        Future<RecordMetadata> sent = sender.send(NumberRecords.record(to, List.of(value)));
        if (sent.isDone()) {
          sent.get(); // With no metadata, each further send would wait as long again.
        }
        sends.add(sent);
      }
      for (Future<RecordMetadata> sent : sends) {
        sent.get();
      }
      return Completion.ok();
    } catch (ExecutionException | KafkaException e) {
      return Completion.info(nameOf(e));
    }
  }

  private Completion transact(Map<?, ?> plan) throws InterruptedException {
    if (transformer == null) {
      transformer = new Transformer(pipeline, number);
    }
    Completion completion = transformer.transact(plan);
    if (transformer.finished()) {
      Transformer old = transformer;
      transformer = null;
      old.close();
    }
    return completion;
  }

  private Completion poll() {
    if (poller == null) {
      poller = ClientErrors.construct(() -> new KafkaConsumer<>(pipeline.clients().lastReader()));
      poller.assign(pipeline.outputs());
    }
    List<List<Long>> outputs = new ArrayList<>();
    try {
      poller.poll(POLL_TIME).forEach(record -> NumberRecords.in(record).ifPresent(outputs::add));
    } catch (KafkaException e) {
      return Completion.fail(nameOf(e));
    }
    return Completion.ok(outputs);
  }

  /** Kafka's messages hold ids and times, so that no two would be counted together. */
  static String nameOf(Exception error) {
    return Causes.root(error).getClass().getSimpleName();
  }

  @Override
  public void close() {
    if (sender != null) {
      sender.close(Duration.ZERO);
    }
    if (poller != null) {
      Closing.close(poller, Duration.ZERO);
    }
    if (transformer != null) {
      transformer.close();
    }
  }
}
