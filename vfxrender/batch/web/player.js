// A custom element comes alive however it enters the page, so instant navigation needs no hook of its own.
// Without this script a video has the browser's own controls, and waits to be started.
if (!customElements.get("vfx-clip")) {
  const calm = matchMedia("(prefers-reduced-motion: reduce)");
  const clips = (within) => within.querySelectorAll("vfx-clip");
  // Only what is in view is fetched and played, which leaves out the hidden one of light and dark too.
  const watcher = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) {
      target.inView = isIntersecting;
      target.update();
    }
  });

  // Painting a colour is the one way to read every notation that CSS has for it.
  const swatch = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const isDark = (...layers) => {
    for (const color of layers) {
      swatch.fillStyle = color;
      swatch.fillRect(0, 0, 1, 1);
    }
    const [red, green, blue] = swatch.getImageData(0, 0, 1, 1).data;
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue < 128;
  };

  const isOnDark = (element) => {
    const layers = [];
    for (let around = element; around; around = around.parentElement) {
      const style = getComputedStyle(around);
      // What a picture looks like cannot be read, but light text is meant for a dark one.
      if (style.backgroundImage !== "none") return !isDark("black", getComputedStyle(element).color);
      layers.unshift(style.backgroundColor);
      if (style.backgroundColor.startsWith("rgb(")) return isDark(...layers);
    }
    // Beneath everything is the browser's own canvas, which is dark only on a page that opts in.
    const probe = document.documentElement.appendChild(document.createElement("span"));
    probe.style.color = "Canvas";
    const canvas = getComputedStyle(probe).color;
    probe.remove();
    return isDark(canvas, ...layers);
  };

  customElements.define("vfx-clip", class extends HTMLElement {
    connectedCallback() {
      this.followPage();
      // Every browser of Apple's ignores a WebM's alpha, and there is no way to ask whether one does.
      if (navigator.vendor.startsWith("Apple")) this.useAnimatedImage();
      this.video = this.querySelector("video");
      this.still = this.querySelector("source");
      if (!this.video && !this.still) return;
      this.button = this.addButton("vfx-play", () => {
        const paused = !this.paused;
        for (const clip of clips(this.parentElement)) clip.pause(paused); // light and dark are one clip to the reader
      });
      if (this.video) {
        this.video.controls = false;
        this.video.muted = true;
        // Themes pause the videos in their tabs. A reader's own media keys reach only a video that can be heard.
        this.video.onpause = () => this.video.paused && this.plays && (this.video.muted ? this.update() : this.pause(true));
        if (this.video.hasAttribute("data-sound")) {
          this.speaker = this.addButton("vfx-sound", () => {
            const muted = !this.video.muted;
            for (const clip of clips(document)) clip.mute(muted || clip.parentElement !== this.parentElement);
          });
          this.mute(true);
        }
      }
      this.pause(calm.matches);
      watcher.observe(this);
    }

    disconnectedCallback() {
      this.inView = false;
      watcher.unobserve(this);
    }

    get plays() {
      return !this.paused && this.inView && !document.hidden;
    }

    addButton(name, onclick) {
      const button = this.querySelector(`.${name}`) ?? this.appendChild(document.createElement("button"));
      return Object.assign(button, { type: "button", className: name, onclick });
    }

    useAnimatedImage() {
      const video = this.querySelector("video[data-animation]");
      if (!video) return;
      const { animation, poster } = video.dataset;
      const picture = document.createElement("picture");
      picture.appendChild(document.createElement("source")).srcset = poster ?? animation;
      Object.assign(picture.appendChild(new Image(video.width, video.height)), {
        loading: "lazy", alt: video.getAttribute("aria-label"), src: animation,
      });
      video.replaceWith(picture);
    }

    followPage() {
      if (!this.matches(".vfx-light, .vfx-dark")) return;
      const dark = isOnDark(this.parentElement);
      this.style.setProperty("--vfx-page-light", dark ? "none" : "block");
      this.style.setProperty("--vfx-page-dark", dark ? "block" : "none");
    }

    mute(muted) {
      if (!this.speaker) return;
      this.video.muted = muted;
      this.speaker.classList.toggle("vfx-muted", muted);
      this.speaker.setAttribute("aria-label", muted ? "Turn sound on" : "Turn sound off");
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
        return;
      }
      if (this.inView && this.video.dataset.poster && !this.video.poster) this.video.poster = this.video.dataset.poster;
      if (!this.plays) this.video.pause();
      else this.video.play().catch((error) => error.name === "NotAllowedError" && this.pause(true));
    }
  });

  const forAll = (act) => () => clips(document).forEach(act);
  calm.addEventListener("change", forAll((clip) => clip.pause(calm.matches)));
  document.addEventListener("visibilitychange", forAll((clip) => clip.update()));

  // A theme changes its colours through the system's setting, an attribute at the top of the page or a style sheet.
  const followPage = forAll((clip) => clip.followPage());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", followPage);
  const themes = new MutationObserver(followPage);
  themes.observe(document.documentElement, { attributes: true });
  themes.observe(document.body, { attributes: true });
  themes.observe(document.head, { attributes: true, childList: true, subtree: true });
  document.addEventListener("load", (event) => event.target.nodeName === "LINK" && followPage(), true);
  document.addEventListener("transitionend", (event) => event.propertyName === "background-color" && followPage());
}
