package io.mqlab.rabbitmq.doctor.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.LongStream;

/**
 * A node, queue, connection, channel or consumer that was there at the end of the watch. A field is
 * named by a path with dots.
 *
 * @param seen what each listing that had it said, oldest first
 * @param throughout whether every listing had it
 */
public record WatchedItem(List<JsonNode> seen, double seconds, boolean throughout) {

  static JsonNode at(JsonNode item, String field) {
    return item.at("/" + field.replace('.', '/'));
  }

  public JsonNode get(String field) {
    return at(seen.get(seen.size() - 1), field);
  }

  public String text(String field) {
    return get(field).asText("");
  }

  public boolean is(String field) {
    return get(field).asBoolean();
  }

  public long number(String field) {
    return get(field).asLong();
  }

  /** The API writes a figure that it lacks as null or as "", or leaves it out. */
  public boolean has(String field) {
    JsonNode value = get(field);
    return value.isNumber() || value.isBoolean() || value.isContainerNode();
  }

  public boolean ever(String field) {
    return seen.stream().anyMatch(it -> at(it, field).asBoolean());
  }

  public boolean always(String field, String pattern) {
    return throughout && seen.stream().allMatch(it -> at(it, field).asText().matches(pattern));
  }

  public long[] series(String field) {
    return seen.stream()
        .map(it -> at(it, field))
        .filter(JsonNode::isNumber)
        .mapToLong(JsonNode::asLong)
        .toArray();
  }

  public long lowest(String field) {
    return LongStream.of(series(field)).min().orElse(0);
  }

  public long highest(String field) {
    return LongStream.of(series(field)).max().orElse(0);
  }

  /** A counter is absent until it first counts. */
  public long rise(String counter) {
    return Math.max(0, number(counter) - at(seen.get(0), counter).asLong());
  }

  /**
   * Counters move in steps of some seconds, so the broker's own rates, which know the steps' times,
   * are the better measure of steady traffic.
   */
  public double rate(String counter) {
    DoubleSummaryStatistics rates =
        seen.stream()
            .mapToDouble(it -> at(it, counter + "_details.rate").asDouble())
            .summaryStatistics();
    return rates.getMin() > 0 ? rates.getAverage() : (double) rise(counter) / seconds;
  }

  public double published() {
    return rate("message_stats.publish");
  }
}
