package io.mqlab.engine.workload.queue;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.broker.BatchProducer;
import io.mqlab.api.scenario.Load;
import io.mqlab.api.scenario.Scenario;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The topics, keys and bodies of one producer's messages, whichever client sends them. */
final class MessageContents implements BatchProducer.Messages {
  private final long runId;
  private final int producer;
  private final Payloads payloads;
  private final Supplier<byte[]> bodies;
  private final SplittableRandom random;
  private final int keys;
  private final int topics;
  private final int producers;

  MessageContents(ClientContext context, int producer, int producers) {
    Scenario scenario = context.scenario();
    this.runId = context.runId();
    this.producer = producer;
    this.producers = producers;
    this.payloads = context.payloads();
    this.bodies = payloads.source(producer, producers);
    this.random = new SplittableRandom(scenario.seed() + producer);
    this.keys = scenario.load().keys();
    this.topics = scenario.topics().count();
  }

  @Override
  public long runId() {
    return runId;
  }

  @Override
  public int topicOf(long sequence) {
    return topicOf(producer, sequence, producers, topics);
  }

  @Override
  public int producer() {
    return producer;
  }

  @Override
  public boolean oneTopic() {
    return Load.keepsToOneTopic(producers, topics);
  }

  static int topicOf(int producer, long sequence, int producers, int topics) {
    return topics == 1
        ? 0
        : (int) (((Load.keepsToOneTopic(producers, topics) ? 0 : sequence) + producer) % topics);
  }

  @Override
  public byte @Nullable [] nextKey() {
    return keys == 0 ? null : key(random.nextInt(keys));
  }

  @Override
  public byte[] nextBody() {
    return bodies.get();
  }

  @Override
  public int longestKey() {
    return keys == 0 ? 0 : key(keys - 1).length;
  }

  @Override
  public int longestBody() {
    return payloads.longest();
  }

  @Override
  public boolean holdEnvelope() {
    return payloads.holdsEnvelope();
  }

  @Override
  public boolean interchangeable() {
    return keys == 0 && payloads instanceof Payloads.Noise;
  }

  private static byte[] key(int number) {
    return ("key-" + number).getBytes(UTF_8);
  }
}
