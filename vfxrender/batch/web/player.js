// A custom element comes alive however it enters the page, so instant navigation needs no hook of its own.
// Without this script a video has the browser's own controls, and waits to be started.
if (!customElements.get("vfx-clip")) {
  const calm = matchMedia("(prefers-reduced-motion: reduce)");
  const clips = (within) => within.querySelectorAll("vfx-clip");
  // Only what is in view plays, which also keeps the hidden one of light and dark from being fetched.
  const watcher = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) {
      target.inView = isIntersecting;
      target.update();
    }
  });

  customElements.define("vfx-clip", class extends HTMLElement {
    connectedCallback() {
      this.video = this.querySelector("video");
      this.still = this.querySelector("source");
      if (!this.video && !this.still) return;
      if (this.video) {
        this.video.controls = false;
        this.video.muted = true;
      }
      this.button = this.querySelector("button") ?? this.appendChild(document.createElement("button"));
      this.button.type = "button";
      this.button.onclick = () => {
        const paused = !this.paused;
        for (const clip of clips(this.parentElement)) clip.pause(paused); // light and dark are one clip to the reader
      };
      this.pause(calm.matches);
      watcher.observe(this);
    }

    disconnectedCallback() {
      watcher.unobserve(this);
    }

    pause(paused) {
      this.paused = paused;
      this.update();
    }

    update() {
      if (!this.button) return;
      this.button.classList.toggle("vfx-paused", this.paused);
      this.button.setAttribute("aria-label", this.paused ? "Play animation" : "Pause animation");
      if (this.still) {
        this.still.media = this.paused ? "all" : "not all"; // an image cannot pause, so its poster takes its place
      } else if (this.paused || !this.inView) {
        this.video.pause();
      } else {
        this.video.play().catch((error) => error.name === "NotAllowedError" && this.pause(true));
      }
    }
  });

  calm.addEventListener("change", () => clips(document).forEach((clip) => clip.pause(calm.matches)));
}
