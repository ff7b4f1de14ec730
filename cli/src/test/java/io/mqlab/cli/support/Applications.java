package io.mqlab.cli.support;

import io.mqlab.api.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Ordinary producers and consumers that keep a test's cluster busy, until they are closed. */
@SuppressWarnings("FutureReturnValueIgnored")
public // Tests look at the broker for what arrived.
final class Applications implements AutoCloseable {
  private static final int TICKS_PER_SECOND = 10;

  private final TestKafka kafka;
  private final ScheduledExecutorService ticks = Executors.newSingleThreadScheduledExecutor();
  private final ExecutorService readers = Executors.newCachedThreadPool();
  private final List<Future<?>> reading = new ArrayList<>();
  private final List<KafkaProducer<String, String>> producers = new ArrayList<>();
  private final KafkaProducer<String, String> plain;
  private final Set<String> topics = new HashSet<>();
  private volatile boolean closed;

  public Applications(TestKafka kafka) {
    this.kafka = kafka;
    this.plain = producer(Map.of());
  }

  public KafkaProducer<String, String> producer(Map<String, Object> more) {
    Map<String, Object> settings = new HashMap<>(Map.of("bootstrap.servers", kafka.address()));
    // The first batch for a new partition may be refused, and idempotence then stalls on it.
    settings.put("enable.idempotence", more.containsKey("transactional.id"));
    settings.putAll(more);
    producers.add(new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer()));
    return producers.get(producers.size() - 1);
  }

  /** Makes a topic whose partitions have these replicas. */
  public void topic(String name, List<List<Integer>> replicas, String... setting) throws Exception {
    Map<Integer, List<Integer>> assignment = new HashMap<>();
    replicas.forEach(brokers -> assignment.put(assignment.size(), brokers));
    Map<String, String> settings = new HashMap<>(Map.of("min.insync.replicas", "1"));
    topics.add(name);
    Stream.of(setting).map(it -> it.split("=")).forEach(it -> settings.put(it[0], it[1]));
    kafka
        .admin()
        .createTopics(List.of(new NewTopic(name, assignment).configs(settings)))
        .all()
        .get();
  }

  public Set<String> topics() {
    return topics;
  }

  public void fill(int messages, IntFunction<ProducerRecord<String, String>> nth) {
    for (int n = 0; n < messages; n++) {
      plain.send(nth.apply(n));
    }
    plain.flush();
  }

  public void write(int perSecond, IntFunction<ProducerRecord<String, String>> nth) {
    write(plain, perSecond, nth);
  }

  public void write(
      KafkaProducer<String, String> producer,
      int perSecond,
      IntFunction<ProducerRecord<String, String>> nth) {
    AtomicInteger next = new AtomicInteger();
    ticks.scheduleAtFixedRate(
        () -> {
          for (int i = 0; i < perSecond / TICKS_PER_SECOND; i++) {
            producer.send(nth.apply(next.getAndIncrement()));
          }
        },
        0,
        1000 / TICKS_PER_SECOND,
        TimeUnit.MILLISECONDS);
  }

  /** A consumer that keeps up, and commits as the client does by default. */
  public CountDownLatch read(String group, String... topics) {
    return read(group, Map.of(), (consumer, polled) -> {}, topics);
  }

  /** A consumer that takes at most so many messages a second, and commits after each poll. */
  public CountDownLatch readSlowly(String group, int perSecond, String topic) {
    return read(
        group,
        Map.of("max.poll.records", perSecond / 2, "enable.auto.commit", false),
        (consumer, polled) -> {
          Clock.SYSTEM.after(Duration.ofMillis(1000L * polled.count() / perSecond)).sleep();
          consumer.commitSync();
        },
        topic);
  }

  /** A member that stays in its group, and never commits. */
  public CountDownLatch hang(String group, String topic) {
    return read(group, Map.of("enable.auto.commit", false), (consumer, polled) -> {}, topic);
  }

  /** One consumer after another joins the group, and leaves it again. */
  public CountDownLatch comeAndGo(String group, String topic) {
    CountDownLatch joined = new CountDownLatch(1);
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers", kafka.address(), "group.id", group, "group.protocol", "consumer");
    reading.add(
        readers.submit(
            () -> {
              while (!closed) {
                try (var consumer =
                    new KafkaConsumer<>(
                        settings, new StringDeserializer(), new StringDeserializer())) {
                  consumer.subscribe(List.of(topic));
                  while (!closed && consumer.groupMetadata().generationId() <= 0) {
                    consumer.poll(Duration.ofMillis(200));
                  }
                  joined.countDown();
                  consumer.poll(Duration.ofMillis(500));
                }
              }
            }));
    return joined;
  }

  /** A group whose one consumer commits the start of the topic, and leaves. */
  public void abandon(String group, String topic) {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers", kafka.address(), "group.id", group, "enable.auto.commit", false);
    try (var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.subscribe(List.of(topic));
      while (consumer.assignment().isEmpty()) {
        consumer.poll(Duration.ofMillis(200));
      }
      consumer.commitSync(Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(0)));
    }
  }

  /** A consumer with these settings, which keeps up. */
  public CountDownLatch read(String group, Map<String, Object> settings, String... topics) {
    return read(group, settings, (consumer, polled) -> {}, topics);
  }

  /** The latch opens when the consumer has joined its group. */
  private CountDownLatch read(
      String group,
      Map<String, Object> more,
      BiConsumer<KafkaConsumer<String, String>, ConsumerRecords<String, String>> afterPoll,
      String... topics) {
    Map<String, Object> settings = new HashMap<>(more);
    settings.putAll(
        Map.of(
            "bootstrap.servers",
            kafka.address(),
            "group.id",
            group,
            "auto.offset.reset",
            "earliest"));
    if (!"consumer".equals(more.get("group.protocol"))) {
      settings.put("heartbeat.interval.ms", 500);
    }
    CountDownLatch joined = new CountDownLatch(1);
    reading.add(
        readers.submit(
            () -> {
              try (KafkaConsumer<String, String> consumer =
                  new KafkaConsumer<>(
                      settings, new StringDeserializer(), new StringDeserializer())) {
                consumer.subscribe(List.of(topics));
                while (!closed) {
                  afterPoll.accept(consumer, consumer.poll(Duration.ofMillis(200)));
                  if (consumer.groupMetadata().generationId() > 0) {
                    joined.countDown();
                  }
                }
              }
            }));
    return joined;
  }

  public void commit(String group, String topic, long offset) throws Exception {
    kafka
        .admin()
        .alterConsumerGroupOffsets(
            group, Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(offset)))
        .all()
        .get();
  }

  @Override
  public void close() throws ExecutionException {
    closed = true;
    ticks.shutdownNow();
    readers.shutdown();
    producers.forEach(producer -> producer.close(Duration.ZERO));
    try {
      for (Future<?> reader : reading) {
        reader.get();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
