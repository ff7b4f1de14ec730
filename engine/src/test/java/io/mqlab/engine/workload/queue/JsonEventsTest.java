package io.mqlab.engine.workload.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.mqlab.store.run.Json;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonEventsTest {
  @ParameterizedTest
  @ValueSource(ints = {100, 1024, 100_000})
  void eachEventIsJsonOfExactlyTheSize(int size) throws IOException {
    List<byte[]> events = JsonEvents.generate(size, 1);

    for (byte[] event : events.subList(0, 100)) {
      assertThat(event).hasSize(size);
      assertThat(Json.parse(new String(event, UTF_8), JsonNode.class).path("items").isArray())
          .isTrue();
    }
  }
}
