package io.mqlab.result.compare;

import io.mqlab.api.Names;
import java.util.List;

/** A figure of which each run gives one value. */
public enum Metric {
  SUSTAINABLE("sustainable rate", Unit.RATE),
  BACKLOG_READ("backlog read", Unit.RATE),
  SENT("acknowledged", Unit.RATE),
  SUCCEEDED("succeeded", Unit.RATE),
  RECEIVED("received", Unit.RATE),
  SENT_BYTES("bytes acknowledged", Unit.BYTE_RATE),
  RECEIVED_BYTES("bytes received", Unit.BYTE_RATE),
  PUBLISH_P50("publish p50", Unit.LATENCY),
  PUBLISH_P99("publish p99", Unit.LATENCY),
  PUBLISH_P999("publish p99.9", Unit.LATENCY),
  END_TO_END_P50("end-to-end p50", Unit.LATENCY),
  END_TO_END_P99("end-to-end p99", Unit.LATENCY),
  END_TO_END_P999("end-to-end p99.9", Unit.LATENCY),
  OUTAGE("longest write outage", Unit.TIME),
  RECOVERY("longest recovery", Unit.TIME),
  BROKER_CPU("broker CPU per million", Unit.CPU),
  CLIENT_CPU("client CPU per million", Unit.CPU),
  COMPRESSION("compression ratio", Unit.RATIO),
  WIRE_BYTES("sent per message", Unit.BYTES),
  DISK_BYTES("stored per message", Unit.BYTES);

  /**
   * Messages a second, bytes a second, milliseconds twice, CPU seconds per million messages, and
   * two plain ones.
   */
  public enum Unit {
    RATE,
    BYTE_RATE,
    LATENCY,
    TIME,
    CPU,
    RATIO,
    BYTES
  }

  /** The rates of messages or operations, the most telling first. */
  public static final List<Metric> THROUGHPUT =
      List.of(SUSTAINABLE, BACKLOG_READ, SENT, SUCCEEDED, RECEIVED);

  private final String label;
  private final Unit unit;

  Metric(String label, Unit unit) {
    this.label = label;
    this.unit = unit;
  }

  public String label() {
    return label;
  }

  public Unit unit() {
    return unit;
  }

  public boolean higherIsBetter() {
    return unit == Unit.RATE || unit == Unit.BYTE_RATE || unit == Unit.RATIO;
  }

  @Override
  public String toString() {
    return Names.of(this);
  }
}
