package io.mqlab.lab.agent;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.UncheckedIOException;
import java.lang.reflect.Type;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call of a method, or the answer to one, as a line of JSON. Only the method's own signature
 * decides what a value is read as.
 *
 * @param values the arguments, or the result if there is one
 */
record RpcMessage(long id, String method, List<JsonNode> values, @Nullable String error) {
  private static final ObjectMapper JSON = new ObjectMapper();

  static RpcMessage of(long id, String method, @Nullable Object[] values) {
    return new RpcMessage(
        id, method, Stream.of(values).<JsonNode>map(JSON::valueToTree).toList(), null);
  }

  static RpcMessage parse(String line) {
    try {
      return JSON.readValue(line, RpcMessage.class);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Nullable Object value(int index, Type type) {
    return JSON.convertValue(values.get(index), JSON.constructType(type));
  }

  String line() {
    return JSON.valueToTree(this).toString();
  }
}
