package io.mqlab.rabbitmq.admin;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Map;

/** Gathers gauges from JSON, and leaves out what is missing there. */
public final class JsonGauges {
  public static final String CLUSTER = "cluster";
  static final String QUEUES = "queues";

  public final Map<String, Double> all = new HashMap<>();

  public void put(String name, JsonNode value) {
    if (value.isNumber()) {
      all.put(name, value.asDouble());
    }
  }

  void add(String name, JsonNode value) {
    if (value.isNumber()) {
      all.merge(name, value.asDouble(), Double::sum);
    }
  }

  /** Of several shares under one name, the largest stands: that limit is the nearest. */
  void putShare(String name, JsonNode used, JsonNode limit) {
    if (used.isNumber() && limit.isNumber() && limit.asDouble() > 0) {
      all.merge(name, used.asDouble() / limit.asDouble(), Math::max);
    }
  }
}
