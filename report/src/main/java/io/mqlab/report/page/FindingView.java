package io.mqlab.report.page;

import io.mqlab.api.broker.Finding;

/** An entry of the partial {@code page/findings}; {@code evidence} may be shortened. */
public record FindingView(Finding finding, String evidence) {
  String title() {
    return finding.rule().replace('-', ' ');
  }

  Tone tone() {
    return Tone.of(finding.severity());
  }
}
