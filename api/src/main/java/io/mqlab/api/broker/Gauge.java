package io.mqlab.api.broker;

import io.mqlab.api.Names;
import java.util.Map;
import java.util.TreeMap;

/**
 * The kinds of reading that {@link Gauges} give. A reading's name is its kind, a dot and its
 * subject.
 */
public enum Gauge {
  CPU("CPU", Unit.CORES),
  MACHINE_CPU("CPU of the whole machine", Unit.SHARE),
  LOAD_PER_CORE("Load per core", Unit.NUMBER),
  BUSIEST_THREAD("Busiest thread", Unit.SHARE),
  MEMORY("Resident memory", Unit.BYTES),
  HEAP("Heap in use", Unit.BYTES),
  MEMORY_SHARE("Memory, as a share of the limit", Unit.SHARE),
  DISK("Log on disk", Unit.BYTES),
  DISK_FREE("Free disk space", Unit.BYTES),
  DISK_SHARE("Disk used", Unit.SHARE),
  DISK_BUSY("Disk busy", Unit.SHARE),
  CONNECTIONS("Connections", Unit.NUMBER),
  CONNECTION_SHARE("Connections, as a share of the limit", Unit.SHARE),
  CHANNELS("Channels", Unit.NUMBER),
  QUEUES("Queues", Unit.NUMBER),
  READY("Messages ready", Unit.NUMBER),
  UNACKNOWLEDGED("Messages delivered and not yet acknowledged", Unit.NUMBER),
  BLOCKED("Producers blocked by an alarm", Unit.SHARE),
  MESSAGES_IN("Messages in", Unit.PER_SECOND),
  BACKLOG("Backlog", Unit.NUMBER),
  UNACCOUNTED("Acknowledged, and a second later not yet delivered", Unit.NUMBER),
  LAG("The application's lag, in messages", Unit.NUMBER),
  THROTTLE("Delay imposed by a quota", Unit.MILLISECONDS);

  /** The subject that is the process that makes the load. */
  public static final String MQLAB = "mqlab";

  /** The subject that is the machine on which mqlab runs. */
  public static final String HERE = "here";

  /** A share runs from 0 to 1. */
  public enum Unit {
    CORES,
    SHARE,
    NUMBER,
    BYTES,
    PER_SECOND,
    MILLISECONDS
  }

  private final String title;
  private final Unit unit;

  Gauge(String title, Unit unit) {
    this.title = title;
    this.unit = unit;
  }

  public String title() {
    return title;
  }

  public Unit unit() {
    return unit;
  }

  public String of(String subject) {
    return Names.of(this) + "." + subject;
  }

  /** The readings of this kind, by subject. */
  public <T> Map<String, T> in(Map<String, T> readings) {
    String prefix = of("");
    Map<String, T> found = new TreeMap<>();
    readings.forEach(
        (name, value) -> {
          if (name.startsWith(prefix)) {
            found.put(name.substring(prefix.length()), value);
          }
        });
    return found;
  }
}
