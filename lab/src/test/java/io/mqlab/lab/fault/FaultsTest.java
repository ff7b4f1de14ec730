package io.mqlab.lab.fault;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FaultsTest {
  @Test
  void eachFaultHasANameOfItsOwn() {
    assertThat(Faults.names()).doesNotHaveDuplicates().allMatch(it -> it.matches("[a-z][a-z-]*"));
  }
}
