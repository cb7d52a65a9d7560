pub fn hold_every_frame(report: &mut sample::Report<std::fmt::Error>) {
    let mut frames: Vec<&mut sample::Frame> = Vec::new();
    #[cfg(vulnerable)]
    for frame in report.frames_mut() {
        #[cfg(not(control))]
        frames.push(frame);
    }
    #[cfg(patched)]
    let _ = report.frames_mut(|frame| {
        #[cfg(not(control))]
        frames.push(frame);
        std::ops::ControlFlow::Continue(())
    });
}
