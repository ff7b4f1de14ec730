package io.mqlab.rabbitmq.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.broker.Producer;
import io.mqlab.api.broker.SendError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfirmWindowTest {
  private static final SendError RETURNED = new SendError(SendError.Kind.REFUSED, "returned", "");
  private static final SendError NACKED = ClientErrors.inDoubt("nacked", "");
  private static final SendError ENDED = ClientErrors.inDoubt("ended", "");

  private final Map<Long, List<String>> heard = new TreeMap<>();

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void eachSendHearsOnceWhatTheBrokerSaidOfItInAnyOrder(long seed) {
    Random random = new Random(seed);
    ConfirmWindow window = new ConfirmWindow(100);
    Map<Long, List<String>> expected = new TreeMap<>();
    TreeSet<Long> open = new TreeSet<>();
    Set<Long> returned = new HashSet<>();
    for (long sequence = 1; sequence <= 5000; ) {
      assertThat(window.full()).isEqualTo(open.size() == 100);
      if (open.isEmpty() || (!window.full() && random.nextInt(10) < 7)) {
        assertThat(window.add(listener(sequence), 0, sequence)).isTrue();
        if (random.nextInt(10) == 0) {
          window.returned(sequence, RETURNED);
          returned.add(sequence);
        }
        open.add(sequence++);
        continue;
      }
      long tag = List.copyOf(open).get(random.nextInt(open.size()));
      boolean multiple = random.nextInt(50) == 0;
      boolean nack = random.nextInt(5) == 0;
      window.settle(tag, multiple, nack ? NACKED : null);
      for (long each : List.copyOf(multiple ? open.headSet(tag, true) : Set.of(tag))) {
        open.remove(each);
        expected.put(
            each, List.of(returned.contains(each) ? "returned" : nack ? "nacked" : "acked"));
      }
    }
    open.forEach(it -> expected.put(it, List.of(returned.contains(it) ? "returned" : "ended")));
    window.end(ENDED);
    window.settle(5000, true, null);

    assertThat(heard).isEqualTo(expected);
    assertThat(window.oldestSentNanos()).isEmpty();
  }

  @Test
  void theEndFreesASenderThatWaitsForRoom() {
    ConfirmWindow window = new ConfirmWindow(1);
    assertThat(window.add(listener(1), 0, 0)).isTrue();
    CompletableFuture<Boolean> second =
        CompletableFuture.supplyAsync(() -> window.add(listener(2), 0, 0));

    window.end(ENDED);

    assertThat(second).succeedsWithin(Duration.ofSeconds(30)).isEqualTo(false);
    assertThat(heard).isEqualTo(Map.of(1L, List.of("ended")));
  }

  private Producer.Callback listener(long sequence) {
    return new Producer.Callback() {
      @Override
      public void acknowledged(int partition, long offset) {
        heard.computeIfAbsent(sequence, unused -> new ArrayList<>()).add("acked");
      }

      @Override
      public void unacknowledged(int partition, SendError error) {
        heard.computeIfAbsent(sequence, unused -> new ArrayList<>()).add(error.name());
      }
    };
  }
}
