package io.mqlab.engine.record.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.mqlab.api.scenario.App;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MessageIdsTest {
  @ParameterizedTest
  @EnumSource
  void findsItsOwnWhateverSurroundsThemAndNoOtherRuns(App.IdForm form) {
    for (long run = 0; run < 200; run++) {
      MessageIds ids = new MessageIds(form, run);
      int last = App.MOST_MESSAGES;
      String text =
          "{\"invoice\":\"INV%sx\",\"at\":1798761600123,\"s\":1798761600}\0%s|%s"
              .formatted(ids.of(7), ids.of(last).toUpperCase(Locale.ROOT), ids.of(0));

      assertThat(found(ids, text)).containsExactly(7, last, 0);
      assertThat(found(new MessageIds(form, run + 1), ids.of(7))).allMatch(it -> it > 10_000);
    }
  }

  @Test
  void theyHaveTheFormsThatApplicationsParse() {
    assertThat(new MessageIds(App.IdForm.TEXT, 1).of(5)).matches("[a-z]{8}\\d{8}");
    UUID uuid = UUID.fromString(new MessageIds(App.IdForm.UUID, 1).of(5));
    assertThat(List.of(uuid.version(), uuid.variant())).containsExactly(4, 2);
    assertThat(found(new MessageIds(App.IdForm.UUID, 1), uuid.toString().replace("-", "")))
        .containsExactly(5);
    assertThat(Integer.parseInt(new MessageIds(App.IdForm.NUMBER, 1).of(App.MOST_MESSAGES)))
        .isPositive();
  }

  @Test
  void aNumberIsFoundOnlyWhole() {
    MessageIds ids = new MessageIds(App.IdForm.NUMBER, 1);
    String id = ids.of(5);

    assertThat(found(ids, "000" + id + ".0")).containsExactly(5);
    assertThat(found(ids, id + "1 9" + id + " " + (Integer.parseInt(id) + 1))).isEmpty();
  }

  private static List<Integer> found(MessageIds ids, String text) {
    List<Integer> found = new ArrayList<>();
    ids.find(text, found::add);
    return found;
  }
}
