export default {
  build: {
    run: "npm run build",
    cache: true,
  },
  regions: ["fra"],
}
