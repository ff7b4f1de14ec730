package io.mqlab.rabbitmq.settings;

import io.mqlab.api.Names;

/** The values of {@code x-queue-type}. */
public enum QueueType {
  CLASSIC,
  QUORUM,
  STREAM;

  @Override
  public String toString() {
    return Names.of(this);
  }
}
